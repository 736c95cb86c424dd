# Operators: what is folded, how they bind, and when their operands die.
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


class Number(Loud):
    def __add__(self, other):
        return Loud("sum")

    def __iadd__(self, other):
        return Loud("updated")

    def __neg__(self):
        return Loud("negated")

    def __lt__(self, other):
        print(self, "<", other)
        return Verdict(self.name != "stop")


class Verdict(Loud):
    def __bool__(self):
        print("asked", self.name)
        return self.name


def same(left, right):
    print(left is right)


Number("a") + Number("b")
-Number("a")


class Maker:
    def __getitem__(self, key):
        return Number("old")

    def __setitem__(self, key, value):
        print("set", value)


Maker()[0] += Loud("change")
holder = [Number("old")]
holder[0] += Loud("change")
same(2**10, 1024)
same(2**200, 2**200)
same("ab" * 2, "abab")
same("a " * 3000, "a " * 3000)
same((1, 2) + (3,), (1, 2, 3))
same((1,) * 300, (1,) * 300)
same(~1000, -1001)
same(1 << 127, 1 << 127)
same(1 << 128, 1 << 128)
two, three = 2, 3
print(
    -(two**two),
    (-two) ** two,
    two**-two,
    two**three**two,
    (two**three) ** two,
    (-2) ** two,
    ~-two,
)
print(
    two - (three - two),
    two * (three + two),
    two | three & two,
    (two | three) ^ two,
    two << three - two,
)
attempt(lambda: Loud("a") + Loud("b"))
attempt(lambda: Loud("a")[Loud("b")])
attempt(lambda: Loud("a") < Loud("b") < 1)
attempt(lambda: 1 / 0)
attempt(lambda: "a" + 1)
result = Number("a") < Number("b") < Number("c")
result = Number("stop") < Number("b") < Number("c")
result = Number("a") < Number("stop") < Number("c") < Number("d")
if Number("a") < Number("stop") < Number("c"):
    print("unreachable")
result = (Number("stop") < Number("b") < Number("c")) and 1
del result, holder
print(1 < two in [2], 1 < two < three is not None, two not in [three] != [two])
attempt(lambda: Number("a") < Number("b") < [][0])
