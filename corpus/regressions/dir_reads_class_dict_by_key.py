# dir() lists a class's names first and then reads each, so it misses one that a hook has deleted.
log = []
class K0:
    __slots__ = ['z', '__dict__']
    def __hash__(self): return hash('z')
r0 = K0()
def f0(self, other): del K0.__eq__
K0.__eq__ = f0
r0.__dict__[r0] = None
try: log.append(len(getattr(r0, '__dir__')()))
except: pass
assert log == []
