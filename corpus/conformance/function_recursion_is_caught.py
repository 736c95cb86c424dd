# A RecursionError can be caught, even by the deepest frame.
# cpython
def deep(n):
    return deep(n + 1)
try:
    deep(0)
except RecursionError as e:
    print(e)
def counted(n):
    try:
        return counted(n + 1)
    except RecursionError:
        return n
print(counted(0))
