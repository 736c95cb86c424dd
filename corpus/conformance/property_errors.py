# A missing accessor is reported with the property's name, from __set_name__ or else from the getter.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
def read(self):
    pass
class Outer:
    class Holder:
        size = property()
holder = Outer.Holder()
attempt(lambda: holder.size)
attempt(lambda: setattr(holder, "size", 1))
attempt(lambda: delattr(holder, "size"))
attempt(lambda: property(read).__set__(1, 2))
attempt(lambda: property().__get__(1))
attempt(lambda: property().__name__)
attempt(lambda: Outer.Holder.size.getter(read).__name__)
attempt(lambda: property().__set_name__(1))
attempt(lambda: property(1, 2, 3, 4, 5))
attempt(lambda: setattr(property(), "fget", read))
