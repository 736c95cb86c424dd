# A dead class is collected with its dict, its MRO, its descriptors and its methods.
# cpython
import gc
gc.collect()
def count(bases, names):
    type("A", bases, names)
    print(gc.collect())
class Base:
    pass
class Other:
    pass
class Meta(type):
    pass
count((), {})
count((), {"__slots__": ()})
count((), {"__slots__": ("a", "b")})
count((Base,), {})
count((Base, Other), {"method": lambda self: 1})
count((int,), {"__new__": lambda cls: 1})
count((Meta("B", (), {}),), {})
print(gc.is_tracked(Base), gc.is_tracked(Base.__mro__), gc.is_tracked(Base.__bases__), gc.is_tracked(int))
