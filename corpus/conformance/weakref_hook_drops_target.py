# A target stays alive while a reference hashes or compares it, whatever the hook releases.
# cpython
import weakref
class Fickle:
    def __hash__(self):
        held.clear()
        print("hash", reference() is self)
        return 7
    def __eq__(self, other):
        held.clear()
        print("eq", reference() is self)
        return "same"
    def __del__(self):
        print("dies")
for use in (hash, lambda reference: reference == reference):
    held = [Fickle()]
    reference = weakref.ref(held[0])
    print(use(reference), reference())
