# A __dict__ that a name's hook has read stays when the deletion fails.
import gc
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
gc.collect()
class K0(str):
    def __hash__(self):
        if turn(0, 2): r0.__dict__
r0 = K0()
try: object.__delattr__(r0, K0())
except: pass
r0.x = r0
K0 = r0 = None
assert gc.collect() == 9
