# A zip that fills its tuple tracks it again, so a cycle through it is collected.
import gc
import weakref
class Item:
    pass
item = Item()
item.pairs = zip([item], [0])
gc.collect()
next(item.pairs, None)
alive = weakref.ref(item)
del item
gc.collect()
print(alive() is None)
