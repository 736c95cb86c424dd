# The claimed bases name one object twice, but form no cycle.
class Fake:
    pass
base = Fake()
base.inherited = 1
claimed = Fake()
claimed.__bases__ = (base, base)
class A:
    __class__ = claimed
print(dir(A()))
