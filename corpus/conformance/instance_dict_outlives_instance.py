# An instance's dict keeps its entries when the instance dies.
# cpython
class Holder:
    pass
holder = Holder()
holder.a = 1
names = holder.__dict__
holder.b = 2
names[6] = 7
del holder
print(names)
