# super.__init__ refuses a class whose metaclass has left type out of its MRO.
# cpython
class Meta(type):
    pass
first = Meta("First", (Meta,), {})
second = type("Second", (first,), {})
Meta.mro = lambda cls: (cls,)
first.__bases__ = first.__bases__
second.__class__ = second
try:
    print(super(second).__init__(second))
except Exception as error:
    print(type(error).__name__, error)
