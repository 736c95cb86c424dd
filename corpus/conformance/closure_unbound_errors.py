# An empty cell is UnboundLocalError in its owner and NameError further in, on load and on delete.
# language: 4.2.2 Resolution of names
def attempt(action):
    try:
        print(action())
    except NameError as e:
        print(type(e).__name__, e, e.name)
def make():
    value = 1
    def read():
        return value
    def drop():
        nonlocal value
        del value
    def write():
        nonlocal value
        value = 2
    drop()
    attempt(read)
    attempt(drop)
    write()
    attempt(read)
    print(len(read.__closure__), read.__closure__[0] is write.__closure__[0], read.__qualname__)
    del value
    return value
attempt(make)
def missing():
    global nowhere
    del nowhere
attempt(missing)
