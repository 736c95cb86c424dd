# dir of an object whose claimed bases form a cycle raises RecursionError.
class Fake:
    pass
loop = Fake()
loop.__bases__ = (loop,)
class A:
    __class__ = loop
try:
    dir(A())
except RecursionError:
    print("refused")
