# The finalizer rebinds a base's attribute during a collection, but only the instance is garbage.
import gc
class Base:
    slot = None
class Leaf(Base):
    def __del__(self):
        cls = type(self)
        print(cls.slot is None)
        cls.__base__.slot = [1]
        print(cls.slot == [1])
leaf = Leaf()
leaf.me = leaf
del leaf
gc.collect()
