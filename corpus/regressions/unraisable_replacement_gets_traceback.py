# An unraisable exception that is made anew gets the traceback of the one that it replaces.
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
log = []
class K0(type):
    def __subclasscheck__(self, other): ...
class K1(KeyError, metaclass=K0):
    def __del__(self):
        log.append(type(getattr(self, '__traceback__')).__name__)
        if turn(0, 1): raise self
K1()
assert log == ['NoneType', 'traceback', 'traceback']
