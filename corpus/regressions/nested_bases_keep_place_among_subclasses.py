# A class keeps its place among the subclasses of a base that it had not yet left.
# The runtime gives `10 value list(K0('B'), K0@r1('B'))`; CPython gives `10 value list(K0@r1('B'), K0('B'))`.
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1

r0 = type("x", (), {})
class K0(type):
    ...
r1 = K0("B", (r0,), {})
def f0(self):
    if turn(0, 0xaa):
        self.__bases__ = (r0,)
    return super(K0, self).mro()
K0.mro = f0
r1.__bases__ = (K0("B", (r0,), {}),)
r0.__subclasses__()
