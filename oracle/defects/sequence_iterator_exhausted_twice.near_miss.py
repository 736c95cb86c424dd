# A __getitem__ that exhausts its own iterator and then returns an item releases the sequence once.
import weakref
class Empty:
    entered = False
    def __getitem__(self, index):
        if not Empty.entered:
            Empty.entered = True
            next(cursor, None)
            return 1
        raise IndexError
holders = [Empty()]
holders.append(holders[0])
watch = weakref.ref(holders[0])
cursor = iter(holders[0])
next(cursor, None)
del holders[0]
print(watch() is not None)
