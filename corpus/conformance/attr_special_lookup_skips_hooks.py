# Implicit look-up of a special method bypasses __getattribute__ and __getattr__.
# language: Data model, Special method lookup
class Absent(AttributeError):
    pass
class Watched:
    def __getattribute__(self, name):
        print("getattribute", name)
        return object.__getattribute__(self, name)
    def __getattr__(self, name):
        print("getattr", name)
        if name == "gone":
            raise Absent("really gone")
        return "fallback"
    def __len__(self):
        return 2
    @property
    def faulty(self):
        raise AttributeError("inside the property")
    @property
    def fatal(self):
        raise KeyError("not an AttributeError")
w = Watched()
print(len(w), w.__len__(), callable(w), w.__call__)
