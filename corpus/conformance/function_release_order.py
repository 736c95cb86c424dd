# A dying function runs its weak callbacks, then releases module, defaults, doc, dict and closure.
# cpython
import weakref
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
def make(captured):
    def inner(value=Noisy("default")):
        return captured
    return inner
function = make(Noisy("closure"))
function.extra = Noisy("dict")
function.__doc__ = Noisy("doc")
function.__module__ = Noisy("module")
watch = weakref.ref(function, lambda dead: print("callback"))
del function
