# An enumerate whose argument was refused is empty when its finalizer meets it.
class Counter(enumerate):
    def __del__(self):
        next(self, None)
try:
    Counter(None)
except TypeError:
    print("refused")
