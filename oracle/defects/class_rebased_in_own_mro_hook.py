# A class that gets its bases from its own `mro` hook inherits their special methods.
class Meta(type):
    def mro(cls):
        if cls.__base__ is Old:
            cls.__bases__ = (New,)
        return type.mro(cls)
class Old:
    pass
class New:
    def __repr__(self):
        return "new"
class A(Old, metaclass=Meta):
    pass
print(repr(A()), "__str__" in A.__dict__)
