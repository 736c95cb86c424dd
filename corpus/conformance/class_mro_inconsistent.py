# Bases that have no C3 merge are refused.
# language: Data model, Custom classes
def derive(bases):
    try:
        print(type("New", bases, {}).__mro__[1:])
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class Root:
    who = "root"
class Left(Root):
    pass
class Right(Root):
    who = "right"
class One(Left, Right):
    pass
class Flip(Right, Left):
    pass
derive((Root, Left))
derive((One, Flip))
derive((Left, Left))
