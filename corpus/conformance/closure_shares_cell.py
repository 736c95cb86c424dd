# Functions that capture one variable share one cell.
# cpython
def make(value):
    return [lambda: value, lambda: value]
pair = make(1)
print(len(pair[0].__closure__), pair[0].__closure__[0] is pair[1].__closure__[0], pair[0].__qualname__)
