# A cycle through an item that zip took just before it ended is collected.
import gc
import weakref
class Item:
    pass
item = Item()
item.pairs = zip([item], [])
gc.collect()
next(item.pairs, None)
alive = weakref.ref(item)
del item
gc.collect()
print(alive() is None)
