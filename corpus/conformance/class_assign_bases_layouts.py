# `__bases__` can change only if the new best base has the layout of the old.
# cpython
def make(base, slots):
    if slots is None:
        return type("A", (base,), {})
    return type("A", (base,), {"__slots__": slots})
bases = [object, int, list, set, type, KeyError, ValueError, OSError, Exception]
for base in (object, int, list, set, type, KeyError):
    bases.append(make(base, None))
    bases.append(make(base, ()))
for slots in (None, (), ("a",), ("a",), ("b",), ("__dict__",), ("__weakref__",)):
    bases.append(make(object, slots))
for old in bases:
    for slots in (None, ()):
        row = []
        for new in bases:
            try:
                make(old, slots).__bases__ = (new,)
                row.append(0)
            except TypeError as error:
                row.append(1 + ("layout" in str(error)))
        print(row)
