# The message about an abstract class has the name that CPython reads, though a finalizer renames the class.
class K0(type): ...
r0 = K0('A', (), {})
class K1(str):
    def __del__(self): r0.__name__ = 'y'
r0.__abstractmethods__ = iter([K1()])
r0()
