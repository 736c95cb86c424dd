# A class that is reachable only through its own name is collected.
import gc
import weakref
class Name(str):
    pass
Name.__name__ = Name("Name")
watch = weakref.ref(Name)
del Name
gc.collect()
print(watch() is None)
