# An inconsistent MRO is reported, even if hashing one base recomputes the MRO of the next.
import gc
class Meta(type):
    pass
base = Meta("Base", (), {})
child = Meta("Child", (base,), {})
def rebase(cls):
    base.__bases__ = (object,)
    gc.collect()
    return 0
Meta.__hash__ = rebase
try:
    Meta("Bad", (base, child), {})
except TypeError as error:
    print(error)
