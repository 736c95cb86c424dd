# The message names the first class, which a variable keeps alive.
import gc
class Name(str):
    def __hash__(self):
        target.__class__ = Other
        gc.collect()
        return 1
class Other:
    pass
First = type("First", (), {})
target = First()
try:
    getattr(target, Name("x"))
except AttributeError as error:
    print(error)
