# A finalizer that does not advance the unfinished enumerate is safe.
class Counter(enumerate):
    def __del__(self):
        iter(self)
try:
    Counter(None)
except TypeError:
    print("refused")
