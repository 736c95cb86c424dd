# A function lives for as long as it runs.
import gc
import weakref
def forget_and_fail():
    global forget_and_fail
    del forget_and_fail
    gc.collect()
    print(reference() is not None)
    raise KeyError
reference = weakref.ref(forget_and_fail)
try:
    forget_and_fail()
except KeyError:
    gc.collect()
