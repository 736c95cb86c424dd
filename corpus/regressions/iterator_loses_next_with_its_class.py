# An iterator whose class loses __next__ is refused at the next step.
class K0: ...
class K1:
    def __iter__(self): return self
    def __next__(self): r0.__class__ = K0
r0 = K1()
try:
    for r1 in r0: ...
except: pass
