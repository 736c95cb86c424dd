# The methods of dict do not call a subclass's item hooks.
# cpython
class Auto(dict):
    def __missing__(self, key):
        print("missing", key)
        return [key]
    def __setitem__(self, key, value):
        print("hooked set", key)
        dict.__setitem__(self, key, value)
class Masked(dict):
    def __getitem__(self, key):
        return "masked"
class Walked(Masked):
    def __iter__(self):
        return dict.__iter__(self)
a = Auto({"k": 1})
a.update([("u", 2)])
a.setdefault("s", 3)
a["direct"] = 4
print(a, type(a.copy()).__name__, a.popitem())
m = Masked({1: "real"})
print(m[1], m.get(1), list(m.values()), dict(m), dict(Walked({1: "real"})))
