# An exception's arguments, cause and dict are collected in CPython's order.
import gc
gc.collect()
class K0:
    def __del__(self): gc.collect()
r0 = K0()
class K1(IndexError):
    def __del__(self): ...
r1 = K1(K1(None))
r1.__cause__ = EOFError.__call__(K1())
r1.__dict__ = {None: r1}
