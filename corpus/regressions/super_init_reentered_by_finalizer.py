# A finalizer may call super.__init__ while __init__ is releasing the old object.
class K1:
    def __del__(self): r0.__init__(K0)
class K0: ...
r0 = super(type(K1()), K1())
getattr(type(r0), '__init__')(r0, K0, K0)
