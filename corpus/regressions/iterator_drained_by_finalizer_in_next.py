# A finalizer may drain a sequence iterator while its __getitem__ is returning, with CPython's calls.
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
class K0:
    def __getitem__(self, arg):
        self = K0()
        if turn(0, 1): return None
        raise IndexError
r0 = iter(K0())
def f0(self):
    if turn(1, 1): list(r0)
K0.__del__ = f0
next(r0)
