# A method refuses stores and ordering, and its constructor a bad function or object.
# cpython
import types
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
owner = Owner()
method = owner.act
attempt(lambda: method.missing)
attempt(lambda: setattr(method, "extra", 2))
attempt(lambda: method < method)
attempt(lambda: types.MethodType(len))
attempt(lambda: types.MethodType(1, 2))
attempt(lambda: types.MethodType(len, None))
