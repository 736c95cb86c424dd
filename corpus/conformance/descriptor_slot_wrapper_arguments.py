# A slot wrapper checks its receiver and the number of its arguments.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: int.__repr__())
attempt(lambda: int.__repr__("a"))
attempt(lambda: int.__repr__.__get__("a"))
attempt(lambda: (1).__repr__(1))
attempt(lambda: (1).__eq__())
attempt(lambda: (1).__add__(1, 2))
attempt(lambda: [].__setitem__(1))
attempt(lambda: [].__delitem__())
attempt(lambda: int.__repr__.__get__())
attempt(lambda: int.__repr__.__get__(None, None))
attempt(lambda: (1).__getattribute__(1))
attempt(lambda: iter(()).__next__())
print((1).__add__(2), (0).__bool__(), (7).__hash__(), "ab".__len__(), (1,).__contains__(1), (2).__float__())
