# A subclass inherits its parent's slots, and gains a dict unless it has __slots__ too.
# language: Data model, __slots__
class Slotted:
    __slots__ = ("a",)
class Loose(Slotted):
    pass
loose = Loose()
loose.a = 1
loose.b = 2
print(loose.a, list(loose.__dict__))
