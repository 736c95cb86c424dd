# mismatch (lifetime): the runtime differs from CPython: lifetime
# This script alone does not show it: run `objfuzz replay` on the finding or its program.
# The runtime gives `8 enter K2.__del__(K2)`; CPython gives `3 enter K0.__del__(K1)`.
import gc

def pause_collector():
    import atexit
    import gc
    import warnings

    atexit.register(gc.unfreeze)
    warnings.simplefilter("ignore")  # showing one imports modules, which leaves garbage
    repr([None])  # CPython makes its list of reprs in progress on first use
    gc.collect()
    gc.disable()
    gc.freeze()

pause_collector()
class K0:
    __slots__ = "x"
    def __del__(self):
        gc.collect(0)
class K1(K0):
    ...
K1()
class K2:
    def __del__(self):
        gc.collect()
K0.z = K2()
K2.y = K1()
r0 = K1()
r0.x = K2()
