# The built-in exceptions form the documented hierarchy.
# language: Built-in Exceptions, Exception hierarchy
for kind in (GeneratorExit, SystemExit, KeyboardInterrupt, ZeroDivisionError, ModuleNotFoundError, KeyError,
             UnboundLocalError, BrokenPipeError, TimeoutError, RecursionError, StopAsyncIteration, TabError,
             UnicodeDecodeError, MemoryError, DeprecationWarning, BaseExceptionGroup, ExceptionGroup):
    names = []
    for base in kind.__mro__:
        names.append(base.__name__)
    print(names)
print(IOError is OSError, EnvironmentError is OSError)
