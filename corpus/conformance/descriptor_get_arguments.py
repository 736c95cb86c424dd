# __get__ receives the instance, or None through the class, and the owner.
# language: Data model, Implementing Descriptors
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
print(g.soft, Guest.soft, Host.hard, type(g.blind).__name__)
