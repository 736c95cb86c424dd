# The __setattr__ of object and that of type each refuse the other's instances.
# cpython
def try3(f, a, b, c):
    try:
        print(repr(f(a, b, c)))
    except Exception as e:
        print(type(e).__name__, e)
class Audit(type):
    def __setattr__(cls, name, value):
        print("class set", name)
        type.__setattr__(cls, name, [value])
class Ledger(metaclass=Audit):
    def __setattr__(self, name, value):
        print("set", name, value)
        object.__setattr__(self, name, (value,))
        return "ignored"
x = Ledger()
try3(object.__setattr__, Ledger, "limit", 0)
try3(type.__setattr__, x, "limit", 0)
