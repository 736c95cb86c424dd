# An iterator that finds its dict's keys changed keeps none of them alive.
import weakref
class Key:
    pass
table = {0: None}
key = Key()
reference = weakref.ref(key)
try:
    for seen in table:
        table[key] = None
        del table[0]
except RuntimeError:
    del table, key
print(reference() is None)
