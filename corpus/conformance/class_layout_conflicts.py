# Bases combine only if one layout extends all the others, and that base is `__base__`.
# cpython
class Plain:
    pass
class Empty:
    __slots__ = ()
class Slotted:
    __slots__ = ("a",)
kinds = (Plain, Empty, Slotted, int, str, list, dict, set, type, KeyError, OSError, AttributeError, property)
for left in kinds:
    row = []
    for right in kinds:
        try:
            row.append(type("A", (left, right), {}).__base__.__name__)
        except TypeError as error:
            row.append(str(error)[:9])
    print(row)
