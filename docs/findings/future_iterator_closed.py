# Advancing a Future's iterator after close reads through NULL. See gh-146065.
# Fails on CPython 3.14.8: python future_iterator_closed.py
import asyncio
class Spy:
    def get_debug(*args):
        ...
try:
    obj = asyncio.Future(loop=Spy).__await__()
    obj.close()
    next(obj)
except Exception:
    pass
