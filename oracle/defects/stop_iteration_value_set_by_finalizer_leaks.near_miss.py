# The value that the finalizer stores is immortal, so there is nothing to release.
class First:
    def __del__(self):
        stop.value = True
stop = StopIteration()
stop.value = First()
stop.__init__()
print(stop.value)
