# An instance of a class with __slots__ has those attributes and no others.
# language: Data model, __slots__
class Point:
    __slots__ = ("x",)
point = Point()
print(hasattr(point, "x"), hasattr(point, "__dict__"))
point.x = 1
try:
    point.y = 2
except AttributeError as error:
    print(point.x, type(error).__name__, "##", repr(str(error)))
