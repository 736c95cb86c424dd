# A base that is no class is replaced by the tuple that its __mro_entries__ returns.
# language: Data model, Resolving MRO entries
class First:
    pass
class Second:
    pass
class Third:
    pass
class Alias:
    def __init__(self, entries):
        self.entries = entries
    def __mro_entries__(self, bases):
        print(len(bases))
        return self.entries
    def __repr__(self):
        return "alias"
class Derived(First, Alias((Second,)), Alias(()), Third):
    pass
print(Derived.__bases__ == (First, Second, Third), "##", Derived.__orig_bases__, hasattr(First, "__orig_bases__"))
try:
    class Refused(Alias([First])):
        pass
except TypeError:
    print("refused")
