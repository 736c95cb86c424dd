# __set_name__ runs for each attribute of a new class, in order, and then the parent's __init_subclass__.
# language: Data model, Customizing class creation
class Supplies:
    def __init__(self, target):
        self.target = target
    def __set_name__(self, owner, name):
        print("named", owner.__name__, name)
    def __get__(self, obj, owner):
        print("bind", type(obj).__name__, owner.__name__)
        if self.target is None:
            raise AttributeError("nothing to bind")
        return self.target
class Parent:
    def __init_subclass__(cls):
        print("init_subclass", cls.__name__)
class Shell(Parent):
    __len__ = Supplies([1, 2, 3].__len__)
    __getitem__ = Supplies(repr)
    __call__ = __getitem__
    __eq__ = Supplies(None)
    __hash__ = Supplies(None)
    __contains__ = staticmethod(bool)
    __str__ = classmethod(repr)
    __int__ = int
class Sub(Shell):
    pass
