# A __getitem__ that exhausts its own iterator does not make the iterator release the sequence twice.
import weakref
class Empty:
    entered = False
    def __getitem__(self, index):
        if not Empty.entered:
            Empty.entered = True
            next(cursor, None)
        raise IndexError
holders = [Empty()]
holders.append(holders[0])
watch = weakref.ref(holders[0])
cursor = iter(holders[0])
next(cursor, None)
del holders[0]
print(watch() is not None)
