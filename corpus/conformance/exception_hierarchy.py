# The built-in exceptions form the documented hierarchy.
# language: Built-in Exceptions, Exception hierarchy
for kind in (GeneratorExit, SystemExit, KeyboardInterrupt, ZeroDivisionError, ModuleNotFoundError, KeyError,
             UnboundLocalError, BrokenPipeError, TimeoutError, RecursionError, StopAsyncIteration, TabError,
             UnicodeDecodeError, MemoryError, DeprecationWarning):
    while kind is not object:
        print(kind.__name__, len(kind.__bases__))
        kind = kind.__bases__[0]
print(IOError is OSError, EnvironmentError is OSError)
