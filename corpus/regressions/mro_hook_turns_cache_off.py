# Look-ups in a class whose metaclass has its own mro() are never cached.
log = []
class K0:
    def __hash__(self):
        log.append('__hash__')
        return hash('x')
def f0(self, other): log.append('f0')
K0.__eq__ = f0
class K1(type):
    global classmethod
    @classmethod
    def __prepare__(self, arg, extra):
        log.append('__prepare__')
        return {K0(): None}
    def mro(self):
        log.append('mro')
        return super(__class__, self).mro()
class K2(metaclass=K1): ...
r0 = K2()
r0.x = None
r0.x = None
r0.x = None
assert log == ['__prepare__', '__hash__', 'mro', 'f0', 'f0', 'f0']
