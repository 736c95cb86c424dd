# Whether a proxy is callable is settled when it is made, and the shared one is reused regardless.
# cpython
import weakref
class Later:
    pass
target = Later()
shared = weakref.proxy(target)
Later.__call__ = lambda self, value: value
fresh = weakref.proxy(target, len)
print(callable(shared), weakref.proxy(target) is shared, type(fresh).__name__, fresh(4))
del Later.__call__
try:
    fresh(4)
except TypeError as problem:
    print(problem)
del fresh
