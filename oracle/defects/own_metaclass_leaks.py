# A metaclass that has been made an instance of itself is freed by the collector.
import gc
class Base(type):
    pass
class Meta(type, metaclass=Base):
    pass
Meta.__class__ = Meta
del Meta
gc.collect()
print(gc.collect())
