# A class whose base leaves str out of its MRO has instances that do not pass for strs.
class Meta(type):
    def mro(cls):
        return (cls, object)


class Base(str, metaclass=Meta):
    pass


class Derived(Base):
    pass


for cls in (Base, Derived):
    print(len(cls.__mro__), issubclass(cls, str), cls.__hash__)
    try:
        getattr(1, cls())
    except (AttributeError, TypeError) as error:
        print(error)
