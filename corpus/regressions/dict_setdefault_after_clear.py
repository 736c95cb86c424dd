# setdefault goes on as in CPython after __eq__ has cleared the dict and filled it again.
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
class K0(dict):
    def __hash__(self): return 2
r0 = K0({K0(): None})
def f0(self, other):
    if turn(0, 5):
        r0.clear()
        r0.setdefault(2, K0({K0(): None, None: {None: None}, r0: None}))
K0.__eq__ = f0
r0.setdefault(K0())
