# An unbound cell is an UnboundLocalError in its owner and a NameError further in.
# language: Execution model, Resolution of names
def attempt(action):
    try:
        print(action())
    except NameError as e:
        print(type(e).__name__, "##", repr(str(e)), getattr(e, "name", None))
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
    del value
    return value
attempt(make)
