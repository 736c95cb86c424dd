# A SyntaxError holds its own filename, and no copy, while it shows its message.
import gc
log = []
gc.collect()
class K0:
    def __str__(self):
        log.append('K0.__str__')
        r0.__cause__ = r0
        return K0()
    def __del__(self):
        log.append('K0.__del__')
        gc.collect(1)
class K1(str):
    def __del__(self): log.append('K1.__del__')
r0 = SyntaxError(K0(), (K1(), None, None, None))
try: str(r0)
except: pass
K0 = K1 = r0 = None
gc.collect()
assert log == ['K0.__str__', 'K0.__del__', 'K1.__del__', 'K0.__del__']
