# F-strings, the `%` that the compiler turns into one, and annotations that nothing reads.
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


class Text(str):
    pass


class Formatted(Loud):
    def __format__(self, specification):
        print("format", repr(specification))
        return Text(self.name)

    def __str__(self):
        print("str", self.name)
        return self.name


def made(name):
    print("made", name)
    return Formatted(name)


def annotated(x: Missing, *rest: "text", y: int = 1) -> list[int]:
    local: Missing = 2
    unbound: int
    attempt(lambda: unbound)
    return x, y, local


class Record:
    size: int = 3
    name: str


width, unbound = 6, "global"
print(
    type(f"{made('a')}").__name__,
    type(f"{made('a')} ").__name__,
    f"",
    f"plain" is f"plain",
)
print(
    f"{made('a')!r:>{width}}|{made('b'):{made('c')}x}|{'é'!a}|{width=}|{{'\"}}|{ {1: 2}[1]:}|{(lambda: 1)()}"
)
print("%s %5r %%" % (made("a"), made("b")), "%s %d" % (made("c"), len(str(made("d")))))
attempt(lambda: f"{made('a')}{[][0]}")
print(f"{ {1} if width else 2 }{ {1, 2, 3} }")
count: int = 0
print(annotated(count), Record.size, hasattr(Record, "name"))
