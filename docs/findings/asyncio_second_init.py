# A Task or Future crashes in its finalizer after a second __init__ has failed. See gh-142615.
# Fails on CPython 3.14.8: PYTHONMALLOC=debug python asyncio_second_init.py
import asyncio
async def coroutine(awaited=None):
    return await awaited if awaited else 1
def callback(*args, **kwargs):
    ...
class Spy:
    @property
    def call_soon(*args):
        return callback
    def get_debug(*args):
        ...
try:
    obj = asyncio.Task(coroutine(), loop=Spy())
    obj.__init__(None)
except Exception:
    pass
