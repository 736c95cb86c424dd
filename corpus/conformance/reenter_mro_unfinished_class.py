# A class that an `mro` hook keeps and fails is made ready by its next look-up.
# cpython
kept = []
class Meta(type):
    def mro(cls):
        print("mro", cls.__name__)
        if not kept:
            kept.append(cls)
            try:
                Meta("Early", (cls,), {})
            except TypeError as error:
                print(error)
            raise KeyError
        return type.mro(cls)
try:
    Meta("A", (), {"value": 1})
except KeyError:
    print(kept[0].__mro__)
print(kept[0].value, kept[0].__mro__, type(kept[0]()))
