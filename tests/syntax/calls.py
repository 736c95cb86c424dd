# Keywords, `*` and `**`: the order of evaluation, the errors, and who holds the arguments.
class Loud:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("del", self.name)

    def __repr__(self):
        return self.name


def attempt(function):
    try:
        print(function())
    except Exception as error:
        print(type(error).__name__, error)


def drops(a, b=None, /, c=None, *rest, key=Loud("default"), **more):
    print(a, b, c, rest, key, more)
    del a, c, key
    print("dropped")


class Mapping(Loud):
    def keys(self):
        print("keys")
        return ["key", "other"]

    def __getitem__(self, key):
        return Loud(key)


class Items(Loud):
    def __iter__(self):
        print("iter")
        return iter([Loud("first"), Loud("second")])


class Owner(Loud):
    def method(self, *, key):
        del self, key
        print("dropped")


drops(Loud("a"), c=Loud("c"), key=Loud("key"), a=Loud("more"))
drops(*Items("items"), **Mapping("mapping"))
drops(0, *Items("items"), Loud("last"), z=1, **Mapping("mapping"), y=2)
drops(key=Loud("key"), *[Loud("a")])
Owner("owner").method(key=Loud("key"))
Owner("owner").method(**{"key": Loud("key")})
bound = [Owner("owner").method]
bound.pop()(key=Loud("key"))
print(drops.__defaults__, drops.__kwdefaults__, sep="|", end="!\n")
attempt(
    lambda: drops(
        Loud("a"), 1, Loud("c"), key=Loud("key"), c=Loud("again"), z=Loud("z")
    )
)
attempt(lambda: Owner("owner").method(Loud("extra"), key=Loud("key")))
attempt(lambda: (lambda a=Loud("default"): 0)(*[Loud("first")], a=Loud("again")))
attempt(lambda: drops(*1))
attempt(lambda: drops(0, *1))
attempt(lambda: drops(**1))
attempt(lambda: drops(Loud("a"), **{1: Loud("value")}))
attempt(lambda: drops(key=1, **{"key": 2}))
attempt(lambda: drops(**{"key": 2}, key=1))
attempt(lambda: len(*[], **{"x": 1}))
print(
    [0, *Items("items"), Loud("last")],
    (*"ab",),
    {"key": Loud("old"), **Mapping("mapping"), 1: 2},
)
print({64, 8, 0, 16, *[24]}, {*[64], 8, 0, 16})
attempt(lambda: [*1])
attempt(lambda: {*1})
attempt(lambda: {**1})


def compares(self, other):
    return False


class Name(str):
    __eq__, __hash__ = compares, str.__hash__


attempt(lambda: compares(**{Name("self"): 1}))


class Key(str):
    def __del__(self):
        print("del key")


drops(0, **{Key("c"): 1})


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **keywords):
        print("prepare", keywords)
        return {}


class Base:
    def __init_subclass__(cls, **keywords):
        print(cls.__name__, keywords, super().__init_subclass__())


class One(Base, first=Loud("first"), metaclass=Meta, last=2):
    pass


class Two(*[Base], **{"metaclass": Meta, "x": Loud("x")}):
    pass


del drops
