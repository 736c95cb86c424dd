# The repr of an asynchronous generator uses a __qualname__ that its own __str__ has freed.
# Fails on CPython 3.15.1: PYTHONMALLOC=debug python generator_repr.py
async def async_generator(items=(1, 2)):
    for item in items:
        yield item
class Spy(str):
    def __str__(*args):
        obj.__qualname__ = chr(0)
try:
    obj = async_generator()
    obj.__qualname__ = Spy()
    repr(obj)
except Exception:
    pass
