# A bound method passes on errors from its function's hash and from reading its name.
# cpython
import types
class Awkward:
    __hash__ = None
    def __call__(self):
        pass
    def __getattr__(self, name):
        raise KeyError(name)
method = types.MethodType(Awkward(), 1)
for action in [hash, repr]:
    try:
        action(method)
    except (TypeError, KeyError) as error:
        print(repr(error))
