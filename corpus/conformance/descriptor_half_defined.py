# A data descriptor that lacks __set__ or __delete__ refuses that operation with an AttributeError.
# cpython
class Reader:
    def __get__(self, obj, owner):
        return ("get", obj is None, owner.__name__)
class Full(Reader):
    def __set__(self, obj, value):
        print("set", value)
class Eraser(Reader):
    def __delete__(self, obj):
        print("delete")
class Host:
    hard = Full()
    erase = Eraser()
class Guest(Host):
    pass
g = Guest()
del g.erase
try:
    g.erase = 5
except Exception as e:
    print(type(e).__name__, e)
try:
    del g.hard
except Exception as e:
    print(type(e).__name__, e)
