# A false descriptor, class or default is used without a test of its truth.
# cpython
class Empty(type):
    def __len__(cls):
        print("metaclass len")
        return 0
class Ghost(metaclass=Empty):
    pass
class Denier:
    def __bool__(self):
        print("Denier tested")
        return False
    def __get__(self, obj, owner):
        return "descriptor ran"
    def method(self):
        return "method bound"
class Host:
    field = Denier()
print(Host().field, Denier().method(), isinstance(Ghost(), Ghost))
print(type(getattr(Host, "absent", Denier())).__name__, type({}.get(1, Denier())).__name__)
