# A dict that a look-up inside a name's hook has made stays when the deletion fails.
import gc
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
gc.collect()
class K0(str):
    def __hash__(self):
        if turn(0, 2): hasattr(r0, K0())
r0 = K0()
try: delattr(r0, K0())
except: pass
r0.y = r0
r0 = None
assert gc.collect() == 2
