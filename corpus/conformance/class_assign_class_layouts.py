# `__class__` can change only between classes of the same layout.
# cpython
def make(base, slots):
    if slots is None:
        return type("A", (base,), {})
    return type("A", (base,), {"__slots__": slots})
def variants():
    found = []
    for slots in (None, (), ("a",), ("b",), ("a", "__dict__"), ("__weakref__",), ("__dict__", "__weakref__")):
        found.append(make(object, slots))
        found.append(make(list, slots))
    for base in (int, str, set, frozenset, KeyError, ValueError, found[0], found[4]):
        found.append(make(base, None))
        found.append(make(base, ()))
    return found
sources = variants()
targets = list(sources)
targets.extend(variants())
for source in sources:
    allowed = []
    index = 0
    for target in targets:
        try:
            source().__class__ = target
            allowed.append(index)
        except TypeError:
            pass
        index += 1
    print(allowed)
