# The instance of a subclass of str is the class's __doc__, which the collector sees.
import gc
import weakref
class Name(str):
    pass
Name.__doc__ = Name("Name")
watch = weakref.ref(Name)
del Name
gc.collect()
print(watch() is None)
