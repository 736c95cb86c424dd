# A sequence dies when CPython's does, if its __len__ exhausts the iterator that asked.
import operator
class K1:
    def __del__(self): ...
    def __getitem__(self, arg): raise IndexError
    def __len__(self):
        next(r0, None)
        return K0()
class K0:
    def __index__(self): ...
r0 = iter(K1())
operator.length_hint(r0, 1)
