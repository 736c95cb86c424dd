# The metaclass becomes an instance of another one, which is garbage too.
import gc
class Base(type):
    pass
class Other(type):
    pass
class Meta(type, metaclass=Base):
    pass
Meta.__class__ = Other
del Meta, Other
gc.collect()
print(gc.collect())
