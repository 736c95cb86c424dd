# The keywords of a class statement are passed to __prepare__, __new__ and __init__ of the metaclass.
# language: Data model, Preparing the class namespace
class Meta(type):
    @classmethod
    def __prepare__(meta, name, bases, **keywords):
        print("prepare", keywords)
        return {}
    def __new__(meta, name, bases, names, **keywords):
        print("new", keywords)
        return type.__new__(meta, name, bases, names)
    def __init__(cls, name, bases, names, **keywords):
        print("init", keywords)
class Model(metaclass=Meta, table="t"):
    pass
