# __class__ can be replaced only by a mutable class of the same layout.
# cpython
def become(obj, cls):
    try:
        obj.__class__ = cls
        print("now", type(obj).__name__)
    except TypeError as e:
        print(type(e).__name__, e)
def slotted(name, slots):
    return type(name, (), {"__slots__": slots})
class Egg:
    pass
class Meta(type):
    pass
x = Egg()
become(x, object)
become(x, "Egg")
become(x, type("Row", (list,), {}))
become(x, slotted("Thin", ()))
become(7, bool)
become(Egg, Meta)
become(Meta("Made", (), {}), type("Other", (type,), {}))
try:
    del x.__class__
except Exception as e:
    print(type(e).__name__, e)
