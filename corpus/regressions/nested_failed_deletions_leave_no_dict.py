# Deletions that fail leave no __dict__ behind, even if one runs inside the other.
import gc
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
gc.collect()
class K0(str):
    def __hash__(self):
        if turn(0, 2): delattr(r0, K0())
r0 = K0()
try: delattr(r0, K0())
except: pass
K0.x = r0
K0 = r0 = None
assert gc.collect() == 8
