# A method compares and hashes by function and identity of self, and forwards other attributes.
# cpython
import types
import weakref
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Owner:
    def act(self):
        "Acts."
    def __eq__(self, other):
        return True
    def __repr__(self):
        return "owner"
class Nameless:
    def __call__(self, a, b, c, d, e, f, g, h, i):
        return [a, i]
owner = Owner()
Owner.act.extra = 1
method = owner.act
print(method, method.__doc__, method.__name__, method.extra, method.__func__ is Owner.act, method.__self__)
print(method == owner.act, method != Owner().act, method == 1, hash(method) == hash(owner.act))
print(method.__get__(1) is method, weakref.ref(owner.act)())
nameless = Nameless()
print(types.MethodType(nameless, 1), types.MethodType(nameless, 1)(2, 3, 4, 5, 6, 7, 8, 9))
nameless.__name__ = 5
print(types.MethodType(nameless, 1), types.MethodType(len, "abc")())
attempt(lambda: method.missing)
attempt(lambda: setattr(method, "extra", 2))
attempt(lambda: method < method)
attempt(lambda: types.MethodType(len))
attempt(lambda: types.MethodType(1, 2))
attempt(lambda: types.MethodType(len, None))
