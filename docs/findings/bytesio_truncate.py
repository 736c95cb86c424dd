# BytesIO.truncate crashes if its argument's __index__ closes the stream.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python bytesio_truncate.py
import io
class Spy:
    def __index__(*args):
        obj.close()
        return 0
try:
    obj = io.BytesIO(b'abcdefgh')
    obj.truncate(Spy())
except Exception:
    pass
