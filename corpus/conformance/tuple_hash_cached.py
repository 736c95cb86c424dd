# A tuple hashes its items once, and a failure is not remembered.
# cpython
class Counted:
    fail = True
    def __hash__(self):
        print("hash")
        if Counted.fail:
            raise ValueError("not yet")
        return 7
class Row(tuple):
    pass
pair = (Counted(), 1)
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: hash(pair))
Counted.fail = False
print(hash(pair), hash(pair))
row = Row(pair)
print(hash(row), hash(row), hash(()), hash(Row()), hash((1, (2, None), "a")))
