# ^ goes on as in CPython after __eq__ has run ^= on the operand with another set.
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
class K0:
    def __hash__(self): return 0
r0 = set()
def f0(self, other):
    if turn(0, 255):
        r0.__init__(range(6))
        r0.__ixor__(r1)
K0.__eq__ = f0
r1 = {K0()}
r1.__rxor__(set([0]))
