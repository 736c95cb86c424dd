# bytearray.strip reads freed memory if its argument's __release_buffer__ resizes it.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python bytearray_strip.py
class Spy:
    def __release_buffer__(*args):
        obj.clear()
    def __buffer__(*args):
        return memoryview(b'N.')
try:
    obj = [bytearray(400_000)].pop()
    obj.strip(Spy())
except Exception:
    pass
