# An operator method that is added to or deleted from a base takes effect in subclasses at once.
# language: Data model, Special method lookup
class Base:
    pass
class Derived(Base):
    pass
d = Derived()
Base.__matmul__ = lambda self, other: "added"
print(d @ 1)
del Base.__matmul__
try:
    print(d @ 1)
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
