# getter, setter and deleter each return a copy of the property with that one accessor replaced.
# language: Built-in Functions, property
def read(self):
    "reads"
    return 1
def reread(self):
    "rereads"
    return 2
plain = property(read)
full = plain.setter(lambda self, value: print("set", value)).deleter(lambda self: print("delete"))
class Holder:
    size = full
holder = Holder()
holder.size = holder.size
del holder.size
print(plain.fset, full.fget is read, full.__doc__, "##", full.getter(reread).__doc__)
print(property(read, None, None, "given").getter(reread).__doc__)
