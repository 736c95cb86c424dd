# Bases that an `mro` hook assigns win over the assignment that ran the hook.
# cpython
pending = []
class Meta(type):
    def mro(cls):
        if pending:
            cls.__bases__ = pending.pop()
        return type.mro(cls)
class X:
    where = "X"
class Y:
    where = "Y"
class A(Y, metaclass=Meta):
    pass
pending.append((Y,))
A.__bases__ = (X,)
print(A.__bases__, A.where, X.__subclasses__(), Y.__subclasses__())
Y.where = "new"
print(A().where)
