# A class can derive from a base that loses its built-in while the class's own mro() runs.
class Meta(type): pass
class Text(str): pass
class Base(Text, metaclass=Meta): pass
def mro(cls):
    if cls is not Base:
        Base.__bases__ = Base.__bases__
    return [cls, object]
Meta.mro = mro
class Late(Base): pass
print(Late.__mro__, Late.__base__)
try:
    print(len(Late()))
except TypeError as error:
    print(error)
