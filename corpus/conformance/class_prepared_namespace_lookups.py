# A class body reads names through the prepared mapping, in which only a KeyError means absent.
# language: Data model, Preparing the class namespace
class Names(dict):
    def __getitem__(self, name):
        print("get" if name in ("outer", "broken") else "##", name)
        if name == "broken":
            raise ValueError(name)
        return dict.__getitem__(self, name)
class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases):
        return Names()
outer = 1
class A(metaclass=Meta):
    inner = outer
    again = inner
print(A.again)
try:
    class B(metaclass=Meta):
        broken
except ValueError as error:
    print(type(error).__name__, error.args)
