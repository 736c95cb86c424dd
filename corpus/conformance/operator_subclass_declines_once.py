# A subclass that was asked first and declined is not asked again.
# cpython
class Base:
    def __or__(self, other):
        print("or")
        return NotImplemented
class Derived(Base):
    def __ror__(self, other):
        print("ror")
        return NotImplemented
try:
    print(Base() | Derived())
except Exception as error:
    print(type(error).__name__, error)
