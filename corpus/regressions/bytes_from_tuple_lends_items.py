# bytes() only borrows a tuple's items, which a collection inside __index__ can tell.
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
    def __index__(self):
        self.x = self
        self = None
        gc.collect()
def f0(self):
    ...
K0.__del__ = f0
class K1:
    ...
def f1(self):
    ...
K1.__del__ = f1
f0.x = K1()
bytes((K0(),))
