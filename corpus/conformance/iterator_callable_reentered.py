# A callable that exhausts its own iterator ends the outer step too.
# cpython
def produce():
    global depth
    depth += 1
    if depth == 1:
        print(next(cursor, "inner end"))
        return "dropped"
    return None
depth = 0
cursor = iter(produce, None)
print(next(cursor, "outer end"))
