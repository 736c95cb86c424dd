# An instance has a dict for the collector to count only once something has needed one.
# cpython
import gc
class Holder:
    pass
class Name(str):
    pass
def retype(holder):
    holder.__class__ = Holder
def fail(holder):
    try:
        delattr(holder, Name("absent"))
    except AttributeError as error:
        print(error)
gc.collect()
for action in [repr, lambda holder: holder.__dict__, lambda holder: getattr(holder, Name("me")), retype, fail]:
    holder = Holder()
    holder.me = holder
    action(holder)
    del holder
    print(gc.collect())
