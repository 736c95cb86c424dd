# Built-in types have CPython's attributes, in CPython's order.
# cpython
import types
import weakref
def function():
    pass
samples = [None, NotImplemented, True, 1, 1.5, "", b"", (), [], {}, set(), frozenset(), slice(1), range(1)]
samples.extend([object(), int, super(int), property(), staticmethod(function), classmethod(function)])
samples.extend([function, function.__get__(1), len, int.__repr__, (1).__repr__, list.append, int.__dict__])
samples.extend([types.CellType(), weakref.ref(function), KeyError(), OSError(), BaseException(), {}.keys()])
for iterable in ("", "\xe9", b"", (), [], {}, {}.values(), {}.items(), set(), range(1)):
    samples.append(iter(iterable))
for sample in samples:
    print(type(sample), list(type(sample).__dict__), len(dir(sample)))
