# Storing or deleting on a class changes its own dict, and calls no descriptor that is found there.
# language: Data model, Invoking Descriptors
class Meta(type):
    spare = "meta spare"
    def weak(cls):
        return "meta method"
class Refusing:
    def __get__(self, obj, owner):
        raise AttributeError("refused")
    def __set__(self, obj, value):
        print("never reached from the class")
class Parent(metaclass=Meta):
    strong = "class strong"
    weak = "class weak"
    shy = Refusing()
    __name__ = "class body name"
class Kid(Parent):
    pass
k = Kid()
Parent.shy = "replaced"
del Parent.weak
print(k.shy, Kid.weak())
try:
    del Kid.spare
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
