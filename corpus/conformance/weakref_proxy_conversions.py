# A proxy passes on conversions to numbers and bytes, and next only to an iterator.
# cpython
import weakref
class Rich:
    def __index__(self):
        return 1
    def __float__(self):
        return 2.5
    def __bytes__(self):
        return b"b"
    def __reversed__(self):
        return "reversed"
    def __next__(self):
        raise StopIteration("value")
class Plain:
    pass
for target in (Rich(), Plain()):
    proxy = weakref.proxy(target)
    for use in (int, float, bytes, next, lambda index: "ab"[index], type(proxy).__reversed__):
        try:
            print(use(proxy))
        except Exception as problem:
            print(repr(problem))
