# An exception in a with body is passed to __exit__, and goes on if that returns a false value.
# language: Compound statements, The with statement
class Watch:
    def __enter__(self):
        pass
    def __exit__(self, kind, error, traceback):
        print(kind.__name__, error, traceback is error.__traceback__)
try:
    with Watch():
        raise ValueError("inner")
except ValueError as error:
    print("caught", error)
