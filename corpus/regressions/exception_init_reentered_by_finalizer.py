# A finalizer may call StopIteration.__init__ while __init__ is releasing the old value.
r0 = StopIteration()
class K0:
    def __del__(self): r0.__init__()
r0.__init__(K0())
r0.__init__(K0())
