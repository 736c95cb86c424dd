# `__prepare__`, the body, `__new__`, `mro`, `__set_name__`, `__init_subclass__` and `__init__` run in that order.
# language: Data model, Creating the class object
class Meta(type):
    @classmethod
    def __prepare__(meta, name, bases):
        print("prepare", name)
        return {"given": 1}
    def __new__(meta, name, bases, names):
        print("new", name)
        return super().__new__(meta, name, bases, names)
    def mro(cls):
        print("mro", "##", cls.__mro__)
        return super().mro()
    def __init__(cls, name, bases, names):
        print("init", name)
class Named:
    def __set_name__(self, owner, name):
        print("set_name", owner.__name__, name)
class Base(metaclass=Meta):
    def __init_subclass__(cls):
        print("init_subclass", cls.given)
class Leaf(Base):
    print("body")
    a = Named()
    b = Named()
