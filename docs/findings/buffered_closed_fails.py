# A buffered stream with unread data goes on after reading closed has failed, and raises SystemError.
# Fails on CPython 3.14.8: python buffered_closed_fails.py
import io
class Spy:
    def __bool__(*args):
        if next(turns, 0):
            obj.peek()
            raise
        return False
class Spy2(io.BytesIO):
    @property
    def closed(*args):
        return Spy()
try:
    turns = iter([1])
    obj = io.BufferedRandom(Spy2(b'ab\ncd'))
    obj.flush()
except SystemError:
    raise
except Exception:
    pass
