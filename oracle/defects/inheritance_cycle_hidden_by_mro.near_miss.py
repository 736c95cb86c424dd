# The cycle goes through the best base, where CPython sees it.
class Meta(type):
    def mro(cls):
        return [cls, object]
class Plain:
    pass
class Upper(Plain):
    pass
class Lower(Upper, Plain, metaclass=Meta):
    pass
try:
    Upper.__bases__ = (Lower,)
except TypeError as error:
    print(error)
