# A bound slot wrapper knows its names and its object, and equals one of the same slot and the same object.
# cpython
items = []
bound = items.__len__
print(list.__len__, type(list.__len__), type(bound), repr(bound)[:42])
print(bound.__name__, bound.__qualname__, bound.__objclass__, bound.__self__ is items, list.__len__.__qualname__)
print(bound == items.__len__, bound == [].__len__, bound != items.__repr__, bound.__lt__(bound), bound == 1)
print(hash(bound) == hash(items.__len__), list.__len__.__get__(None, list) is list.__len__)
