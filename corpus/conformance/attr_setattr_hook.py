# __setattr__ replaces the normal store for assignment and setattr, but not for __dict__ or del.
# language: Data model, Customizing attribute access
class Audit(type):
    def __setattr__(cls, name, value):
        print("class set", name)
        type.__setattr__(cls, name, [value])
class Ledger(metaclass=Audit):
    def __setattr__(self, name, value):
        print("set", name, value)
        object.__setattr__(self, name, (value,))
        return "ignored"
def traced(tag, value):
    print("evaluate", tag)
    return value
x = Ledger()
traced("target", x).a = traced("value", 1)
x.__dict__["b"] = 2
print(setattr(x, "c", 3), x.__dict__)
del x.a
print(x.c, hasattr(x, "a"))
