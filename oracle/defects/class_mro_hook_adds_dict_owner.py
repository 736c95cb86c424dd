# An instance with no __dict__ refuses a new attribute, even if mro() names a class that has a __dict__.
class Plain:
    pass
class Meta(type):
    def mro(cls):
        return [cls, Plain, object]
class Slotted(metaclass=Meta):
    __slots__ = ()
try:
    Slotted().extra = 1
except AttributeError:
    print("refused")
