# Comparing a memoryview reads freed memory if the other operand's __buffer__ releases it.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python memoryview_compare.py
class Spy:
    def __buffer__(*args):
        obj.release()
        return memoryview(b'ab' * 400_000)
try:
    obj = memoryview(b'N.' * 400_000)
    obj == Spy()
except Exception:
    pass
