# A set leaves comparison with a view to the view, which hashes its items to look them up.
# cpython
small = set([1, 2])
d = {1: "a", 2: "b"}
print(set.__eq__(small, d.keys()), dict.__lt__(d, d))
try:
    print({1: []}.items() == set([1]))
except Exception as e:
    print(type(e).__name__, e)
