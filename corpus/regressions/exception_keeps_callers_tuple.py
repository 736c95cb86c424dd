# An exception's `args` is the very tuple that was passed with `*`, unless its type is a plain built-in.
import gc
class Plain(ValueError):
    pass
class OwnInit(ValueError):
    def __init__(self, *args):
        pass
class OwnNew(ValueError):
    def __new__(cls, *args):
        return super().__new__(cls, *args)
class OwnOSError(OSError):
    pass
given = tuple({None: None})
for kind in (BaseException, ValueError, KeyError, MemoryError, StopIteration, SystemExit, ImportError, NameError,
             AttributeError, SyntaxError, OSError, UnicodeError, Plain, OwnInit, OwnNew, OwnOSError):
    error = kind(*given)
    print(kind.__name__, error.args is given, gc.is_tracked(error.args))
    error = kind()
    error.__init__(*given)
    print(error.args is given)
