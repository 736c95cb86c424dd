# Unpacking and comprehensions: their scopes, and the order of their stores.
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


def swaps():
    a, b, c = Loud("a"), Loud("b"), Loud("c")
    a, b = Loud("a2"), Loud("b2")
    a, b, c = Loud("a3"), Loud("b3"), Loud("c3")
    a, b = [Loud("a4"), Loud("b4")]
    a, a = [Loud("dropped"), Loud("kept")]
    b, b, a = Loud("b6"), Loud("b7"), Loud("a6")
    (a, [b, *c]) = Loud("a5"), (Loud("b5"), Loud("c5"))


def unpacks(value):
    a, b = value


def fails_to_store():
    a, None.x, b, c = Loud("a"), Loud("refused"), Loud("b"), Loud("c")


def comprehends():
    result = Loud("old")
    result = [0 for i in [Loud("i"), Loud("j")][:1] for k in list([Loud("k")])]
    [Loud("element") for i in list([Loud("i")])]
    print(len({0: 1 for i in list([Loud("i")]) for k in list([Loud("k")])}))
    i = "own"
    functions = [lambda: i for i in range(3) if i if i != 1]
    print(i, [function() for function in functions], functions[0].__qualname__)
    return [[i + j for j in "ab"] for i in i]


swaps()
for value in (1, [1], [1, 2, 3], iter("abc"), {1: 1, 2: 2, 3: 3}):
    attempt(lambda: unpacks(value))
attempt(fails_to_store)
first, *middle, last = "abcd"
for (x, y), *rest in [((1, 2), 3)]:
    print(first, middle, last, x, y, rest)
print(comprehends())
attempt(lambda: {[Loud("key")]: Loud("value") for _ in "a"})
attempt(
    lambda: [
        [][0] if i else Loud("element") for i in range(2) for k in list([Loud("k")])
    ]
)
print(
    [x for x in range(3)], x, [len for len in "ab"], len("ab"), {x for x in {3, 2, 1}}
)
print([f() for f in [lambda: x for x in "ab"]], x)


def outer(hidden="outer's"):
    class Body:
        x = hidden = "class's"
        seen = [(x, hidden, i) for i in [x]]
        made = [lambda: i for i in "a"]

        def method(self):
            self.a, [self.b] = 1, [2]
            return [super().__eq__(i) for i in [self]], __class__.__name__

    return Body


Body = outer()
print(
    Body.seen,
    Body.made[0](),
    Body().method(),
    Body.__static_attributes__,
    hasattr(Body, "i"),
)
