# dir releases the key and the value of a spoofed __dict__ in CPython's order.
class K0:
    def __del__(self): ...
class K2:
    def __getattribute__(self, arg): return {K1(): K0()}
class K1:
    def __del__(self): ...
dir(K2())
