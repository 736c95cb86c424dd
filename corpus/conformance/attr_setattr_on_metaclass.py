# A metaclass's __setattr__ intercepts stores to its classes.
# language: Data model, Customizing attribute access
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
Ledger.limit = 5
print(Ledger.limit, x.limit)
