# __base__ is the base that decides the layout, and two such bases conflict.
# cpython
def derive(bases):
    try:
        print(type("New", bases, {}).__mro__[1:])
    except Exception as e:
        print(type(e).__name__, e)
class Root:
    who = "root"
class Left(Root):
    pass
class Right(Root):
    who = "right"
class Aside:
    pass
class One(Left, Right):
    pass
derive((list, dict))
derive((int, str))
print(type("New", (Aside, list), {}).__base__, One.__base__, object.__base__)
print(Root.__subclasses__())
