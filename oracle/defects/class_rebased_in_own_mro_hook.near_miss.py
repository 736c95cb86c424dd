# The class gets its new bases only once it is finished.
class Meta(type):
    def mro(cls):
        return type.mro(cls)
class Old:
    pass
class New:
    def __repr__(self):
        return "new"
class A(Old, metaclass=Meta):
    pass
A.__bases__ = (New,)
print(repr(A()), "__str__" in A.__dict__)
