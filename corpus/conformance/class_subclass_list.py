# A class lists its live subclasses oldest first, each by its one plain weak reference.
# cpython
import gc
import weakref
class Base:
    pass
class Other:
    pass
class A(Base):
    pass
class B(Base, Other):
    pass
class C(Base):
    pass
print(Base.__subclasses__(), weakref.getweakrefcount(B))
A.__bases__ = (Base,)
print(Base.__subclasses__())
del B
print(gc.collect() > 0, Base.__subclasses__(), Other.__subclasses__())
