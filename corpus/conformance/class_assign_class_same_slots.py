# __class__ assignment works only between classes with the same __slots__.
# language: Data model, __slots__
def become(obj, cls):
    try:
        obj.__class__ = cls
        print("now", type(obj).__name__)
    except TypeError as e:
        print(type(e).__name__, "##", repr(str(e)))
def slotted(name, slots):
    return type(name, (), {"__slots__": slots})
s = slotted("AB", ("a", "b"))()
s.a = "kept"
become(s, slotted("BA", ("b", "a")))
become(s, slotted("AC", ("a", "c")))
become(s, slotted("ABW", ("a", "b", "__weakref__")))
print(s.a, hasattr(s, "b"))
