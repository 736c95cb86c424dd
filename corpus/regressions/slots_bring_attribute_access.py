# A class that adds slots to a base without object in its MRO gets generic attribute access of its own.
class Alone(type):
    def mro(cls):
        return [cls]
for names in [{"__slots__": "x"}, {"__slots__": ()}, {}]:
    print(list(Alone("Made", (Alone("Base", (), {}),), names).__dict__))
