# A variable keeps the old MRO alive.
import gc
class Meta(type):
    pass
base = Meta("Base", (), {})
child = Meta("Child", (base,), {})
kept = child.__mro__
def rebase(cls):
    base.__bases__ = (object,)
    gc.collect()
    return 0
Meta.__hash__ = rebase
try:
    Meta("Bad", (base, child), {})
except TypeError as error:
    print(error)
