# An operator looks its method up on the type and never on the instance.
# language: Data model, Special method lookup
class Box:
    def __getattr__(self, name):
        print("getattr", name)
        return lambda other: "dynamic"
box = Box()
box.__add__ = lambda other: "own"
try:
    print(box + 1)
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
