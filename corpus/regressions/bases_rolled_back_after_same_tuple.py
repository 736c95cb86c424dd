# A failed assignment to __bases__ is undone, even if a hook has assigned the same tuple meanwhile.
class Meta(type):
    pass
made = Meta("Made", (), {})
before = made.__bases__
def mro(cls):
    del Meta.mro
    cls.__bases__ = cls.__bases__
    raise KeyError
Meta.mro = mro
try:
    made.__bases__ = tuple([object])
except KeyError:
    print(made.__bases__ is before)
