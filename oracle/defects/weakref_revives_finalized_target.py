import weakref
class Reader:
    def __del__(self):
        print(reference() is None)
class Dying(set):
    def __del__(self):
        pass
dying = Dying()
dying.reader = Reader()
reference = weakref.ref(dying)
del dying
print("done")
