# A metaclass's __getattr__ catches a class's failing descriptor, and type's __name__ beats the body's.
# cpython
class Meta(type):
    spare = "meta spare"
    @property
    def strong(cls):
        return ("meta property", cls.__name__)
    def weak(cls):
        return "meta method"
    def only(cls):
        return cls.__name__
    def __getattr__(cls, name):
        return ("meta fallback", name)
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
print(Parent.__name__, k.__name__, Kid.shy, Kid.absent)
