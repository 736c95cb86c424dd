# ExceptionGroup is both an Exception and a BaseExceptionGroup, which is only a BaseException.
# language: Built-in Exceptions, Exception hierarchy
print(issubclass(ExceptionGroup, Exception), issubclass(ExceptionGroup, BaseExceptionGroup))
print(issubclass(BaseExceptionGroup, Exception), "##", ExceptionGroup.__mro__)
