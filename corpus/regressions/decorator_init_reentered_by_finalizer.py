# A finalizer may call classmethod.__init__ while __init__ is releasing the old callable.
class K0:
    def __del__(self): r0.__init__(self)
def f0(self, arg): ...
K0.__getattr__ = f0
r0 = classmethod(K0())
r0.__init__(None)
