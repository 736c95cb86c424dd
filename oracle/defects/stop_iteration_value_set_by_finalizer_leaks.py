# A value that a finalizer stores on a StopIteration during its second __init__ is released.
class Late:
    def __del__(self):
        print("released")
class First:
    def __del__(self):
        stop.value = Late()
stop = StopIteration()
stop.value = First()
stop.__init__()
print("done")
