# An exception from __getattr__, or any but AttributeError before it, reaches the caller.
# language: Data model, Customizing attribute access
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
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
print(hasattr(w, "gone"), getattr(w, "gone", "default"))
try2(getattr, w, "gone")
try2(hasattr, w, "fatal")
