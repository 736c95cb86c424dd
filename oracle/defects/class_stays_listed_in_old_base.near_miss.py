# The bases that the mro hook assigns still include the former base.
pending = []
class Meta(type):
    def mro(cls):
        if pending:
            cls.__bases__ = pending.pop()
        return type.mro(cls)
class X:
    pass
class Y:
    pass
class A(X, metaclass=Meta):
    pass
pending.append((Y, X))
A.__bases__ = (Y,)
print(X.__subclasses__())
