# TextIOWrapper.__init__ crashes if the stream's tell calls it again.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python text_second_init.py
import io
class Spy:
    def seekable(*args):
        ...
    def writable(*args):
        ...
    def readable(*args):
        ...
def callback(*args):
    obj.clear()
    obj2.__init__(Spy2)
class Spy2:
    @property
    def tell(*args):
        return callback
    def seekable(*args):
        return 1
    def writable(*args):
        return obj
    def readable(*args):
        ...
try:
    obj2 = io.TextIOWrapper(Spy)
    obj = [None]
    obj2.__init__(Spy2())
except Exception:
    pass
