# An instance that is collected with its class is finalized while the class is still whole.
# cpython
import gc
class Base:
    pass
class Single(Base):
    label = "class attribute still there"
    def __del__(self):
        print(self.label)
Single.only = Single()
del Single
gc.collect()
print(Base.__subclasses__())
