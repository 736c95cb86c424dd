# Whether a descriptor is a data descriptor is judged at each look-up.
# language: Data model, Invoking Descriptors
class Reader:
    def __get__(self, obj, owner):
        return ("get", obj is None, owner.__name__)
class Writer:
    def __set__(self, obj, value):
        print("set", value)
class Full(Reader, Writer):
    pass
class Eraser(Reader):
    def __delete__(self, obj):
        print("delete")
class Host:
    soft = Reader()
    hard = Full()
    blind = Writer()
    erase = Eraser()
class Guest(Host):
    pass
g = Guest()
g.__dict__.update({"soft": 1, "hard": 2, "blind": 3, "erase": 4})
Reader.__set__ = Writer.__set__
print(g.soft)
del Reader.__get__
print(g.soft, g.hard, type(Host.hard).__name__)
