# The thousandth nested call, counting the script itself, is the last that runs.
# cpython
def descend(level):
    global deepest
    deepest = level
    descend(level + 1)
try:
    descend(1)
except RecursionError as error:
    print(deepest, error)
