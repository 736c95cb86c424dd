# A refused subscript is worded by whether the type has sequence slots and the key is an index.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Plain:
    pass
class Key:
    def __index__(self):
        print("index")
        return 0
def store(target, key):
    target[key] = 1
def delete(target, key):
    del target[key]
for target in (1, (), "", set(), Plain(), Plain, range(1), {}.keys()):
    for key in (Key(), "a"):
        attempt(lambda: store(target, key))
        attempt(lambda: delete(target, key))
for target in (1, set(), Plain(), Plain, int):
    attempt(lambda: target[0])
