# To see whether a subclass overrides the reflected method, both classes' attributes are read.
# cpython
class Meta(type):
    def __getattribute__(cls, name):
        print("read", name, "of", type.__getattribute__(cls, "__name__"))
        return type.__getattribute__(cls, name)
class Base(metaclass=Meta):
    def __radd__(self, other):
        return "base"
class Derived(Base):
    def __radd__(self, other):
        return "derived"
print(Base() + Derived())
