# `with`: each way out, and when the manager and its results die.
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


class Manager(Loud):
    def __enter__(self):
        return Loud("entered")

    def __exit__(self, kind, error, traceback):
        print("exit", self, kind, repr(error), type(traceback).__name__)
        if self.name == "raises":
            raise KeyError(1)
        return Verdict(self.name == "suppresses")


class Verdict(Loud):
    def __bool__(self):
        print("asked")
        return self.name


def returns(name):
    with Manager(name), Manager("inner") as value:
        return Loud("result")


def raises(name):
    with Manager(name):
        raise ValueError(Loud("argument"))
    return "went on"


def loops():
    for i in range(3):
        with Manager("loop"):
            if i:
                break
            continue


def enters(manager):
    with manager as (a, b):
        pass


for name in ("plain", "raises", "suppresses"):
    attempt(lambda: returns(name))
    attempt(lambda: raises(name))
loops()
attempt(lambda: enters(Manager("unpacked")))
attempt(lambda: enters((1, 2)))
attempt(lambda: enters(type("Half", (), {"__exit__": print})()))
attempt(
    lambda: enters(type("Async", (), {"__aenter__": enters, "__aexit__": enters})())
)
attempt(
    lambda: enters(
        type(
            "Static",
            (Loud,),
            {"__enter__": staticmethod(lambda: "ab"), "__exit__": print},
        )("s")
    )
)
try:
    raises("raises")
except KeyError as error:
    print(repr(error.__context__))
