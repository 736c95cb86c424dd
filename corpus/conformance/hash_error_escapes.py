# An error from __hash__ reaches the caller, except that an empty dict's pop never hashes.
# cpython
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
class Refuses:
    def __hash__(self):
        raise KeyError("refused")
try1({}.get, Refuses())
print({}.pop(Refuses(), "an empty dict does not hash"))
