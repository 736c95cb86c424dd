# A class's dict has its namespace first, then its slots, then what the type adds.
# cpython
class Plain:
    "Text."
    first = 1
    def method(self):
        self.seen = 1
print(list(Plain.__dict__), Plain.__static_attributes__, Plain.__firstlineno__)
print(list(type("A", (), {"__eq__": None, "__slots__": ("b", "__weakref__", "a", "__dict__")}).__dict__))
for base in (int, str, tuple, list, set, Exception, type, Plain):
    print(list(type("B", (base,), {}).__dict__))
Plain.__module__ = "elsewhere"
print(Plain, "__firstlineno__" in Plain.__dict__)
