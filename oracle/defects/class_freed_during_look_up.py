# A look-up survives a name whose __hash__ changes the object's class and has the old one collected.
import gc
class Name(str):
    def __hash__(self):
        target.__class__ = Other
        gc.collect()
        return 1
class Other:
    pass
target = type("First", (), {})()
try:
    getattr(target, Name("x"))
except AttributeError as error:
    print(error)
