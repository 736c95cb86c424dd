# classmethod.__init__ copies attributes from a wrapped object that hooks free by another __init__.
# Fails on CPython 3.15.1: PYTHONMALLOC=debug python classmethod_second_init.py
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
class K0:
    def __del__(self): r0.__init__(K0())
r0 = classmethod(K0())
def f0(self, arg):
    if turn(0, 1): r0.__init__(self)
    if turn(1, 16): r0.__init__(None)
K0.__getattribute__ = f0
r0.__init__(None)
