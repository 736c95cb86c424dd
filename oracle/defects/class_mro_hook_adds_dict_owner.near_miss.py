# The class that mro() adds has no __dict__ either.
class Plain:
    __slots__ = ()
class Meta(type):
    def mro(cls):
        return [cls, Plain, object]
class Slotted(metaclass=Meta):
    __slots__ = ()
try:
    Slotted().extra = 1
except AttributeError:
    print("refused")
