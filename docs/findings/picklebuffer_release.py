# PickleBuffer.release releases the buffer twice if __release_buffer__ calls it again.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python picklebuffer_release.py
import pickle
class Spy:
    def __release_buffer__(*args):
        if next(turns, 0):
            obj.release()
    def __buffer__(*args):
        return memoryview(b'\xc3\xa9')
try:
    turns = iter([1])
    obj = pickle.PickleBuffer(Spy())
    obj.release()
except Exception:
    pass
