# An exception that is being handled, and the iterator of a failing +=, die in CPython's order.
import weakref
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
class K1:
    def __iter__(self): return self
    def __next__(self): weakref.ref()
    def __del__(self):
        if turn(0, 1):
            try: raise K0
            except (): ...
            except: list().__iadd__(K1())
class K0(AttributeError):
    def __del__(self): ...
raise K1()
