# Each built-in function names itself when its arguments are wrong.
# cpython
import gc
import operator
import weakref
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
for function in (ascii, callable, delattr, format, getattr, hasattr, hash, isinstance, issubclass, len, repr, setattr,
                 operator.length_hint, weakref.proxy, weakref.getweakrefcount, weakref.getweakrefs, gc.is_tracked, gc.is_finalized):
    attempt(function)
    attempt(lambda: function(1, None))
    attempt(lambda: function(1, 2, 3, 4))
attempt(lambda: dir(1, 2))
attempt(lambda: operator.length_hint(1, -1))
for generation in (-1, 3, "a", 1099511627776):
    attempt(lambda: gc.collect(generation))
attempt(lambda: gc.collect(1, 2))
