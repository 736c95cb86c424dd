# A collection during a store that makes an instance's dict orders the objects as in CPython.
import gc
class Name(str):
    __hash__ = str.__hash__
    def __init__(self, other=None):
        self.y = other
        self.x = self
    def __eq__(self, other):
        gc.collect(1)
        return NotImplemented
    def __del__(self):
        print(self.y is None)
delattr(Name(Name()), Name("x"))
gc.collect()
