# The layout of a number or of text limits what its subclasses can add.
# cpython
import weakref
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Tagged(str):
    __slots__ = ("tag", "__weakref__")
for base in [int, float, bytes]:
    attempt(lambda: type("Sub", (base,), {"__slots__": ("tag",)}).__name__)
    value = type("Sub", (base,), {})(3)
    value.tag = 1
    print(value, value.__dict__)
    attempt(lambda: weakref.ref(value)() is value)
attempt(lambda: type("Mixed", (int, str), {}))
attempt(lambda: object.__new__(Tagged))
