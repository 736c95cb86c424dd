# A KeyError holds its key whole, even a tuple.
# cpython
try:
    {}[1, 2]
except KeyError as e:
    print(type(e).__name__, e, e.args)
try:
    {}[()]
except Exception as e:
    print(type(e).__name__, e)
