# A view of a class's __dict__ does not turn off the cache of its attributes.
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
log = []
class K0(str):
    def __hash__(self):
        log.append('K0.__hash__')
        return super(__class__, self).__hash__()
    def __eq__(self, other):
        log.append('K0.__eq__')
        if turn(0, 1):
            r0().x = None
            r0().x = None
r1 = K0.__dict__
r0 = type('A', (K0,), {K0('x'): None})
r0().x = None
assert log == ['K0.__hash__', 'K0.__eq__', 'K0.__eq__']
