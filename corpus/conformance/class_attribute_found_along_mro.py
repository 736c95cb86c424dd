# A class attribute is searched for along the MRO, so a diamond's shared base comes last.
# language: Data model, Custom classes
class Root:
    who = "root"
class Left(Root):
    pass
class Right(Root):
    who = "right"
class One(Left, Right):
    pass
print(One.who, One.__bases__ == (Left, Right))
