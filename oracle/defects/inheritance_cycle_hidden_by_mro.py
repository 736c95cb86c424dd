# A class cannot become its own ancestor, whatever mro() says.
class Meta(type):
    def mro(cls):
        return [cls, object]
class Plain:
    pass
class Upper(Plain):
    pass
class Lower(Plain, Upper, metaclass=Meta):
    pass
try:
    Upper.__bases__ = (Lower,)
except TypeError as error:
    print(error)
