# add goes on as in CPython after __eq__ has emptied the set by &= and filled it again.
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
class K0:
    def __hash__(self): return 0
r0 = set([0])
def f0(self, other):
    if turn(0, 3):
        r0.__iand__(set())
        r0.update(range(20))
K0.__eq__ = f0
r0.add(K0())
