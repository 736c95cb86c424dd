# A metaclass's __getitem__ comes before the class's __class_getitem__.
# language: Data model, Emulating generic types
def fetch(obj, key):
    try:
        print(obj[key])
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class Generic:
    def __class_getitem__(cls, key):
        return (cls.__name__, key)
class Meta(type):
    def __getitem__(cls, key):
        return "metaclass item"
class Ruled(Generic, metaclass=Meta):
    pass
fetch(Ruled, 0)
del Meta.__getitem__
fetch(Ruled, 0)
