# Until its mro() returns, a class has not inherited a __dict__, so a subclass may declare one.
from builtins import super as super_
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
log = []
class K0(type): ...
class K1(K0):
    def mro(self):
        if turn(0, 85): type(self)('x', (self,), {'__slots__': '__dict__'})
        return super_(K1, self).mro()
try: K1('A', (), {})
except: pass
try: type('x', (K1('A', (), {}),), {})
except BaseException as error: log.append(ascii(error))
assert log == ['TypeError("Cannot extend an incomplete type \'x\'")']
