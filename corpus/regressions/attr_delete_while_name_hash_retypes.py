# A failing delete names the class that CPython names, when the name's __hash__ assigns __class__.
class K0(str): ...
class K1(str):
    def __hash__(self):
        r0.__class__ = K0
        return 0
r0 = K1()
object.__delattr__(r0, K1())
