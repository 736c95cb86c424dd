# An exception that a finally clause raises has the pending one as its context.
# language: Compound statements, finally clause
try:
    try:
        raise KeyError("first")
    finally:
        raise ValueError("second")
except ValueError as e:
    print(type(e.__context__).__name__, e.__cause__, e.__suppress_context__)
