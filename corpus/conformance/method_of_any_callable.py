# A method can wrap any callable, which it names "?" if it has no str for a name.
# cpython
import types
import weakref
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
method = owner.act
print(method.__get__(1) is method, weakref.ref(owner.act)())
nameless = Nameless()
print(types.MethodType(nameless, 1), types.MethodType(nameless, 1)(2, 3, 4, 5, 6, 7, 8, 9))
nameless.__name__ = 5
print(types.MethodType(nameless, 1), types.MethodType(len, "abc")())
