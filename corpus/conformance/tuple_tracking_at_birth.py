# Only a tuple copied from an array looks at its items to decide whether it is tracked.
# cpython
import gc
class Row(tuple):
    pass
one = 1
plain = (one, one, one)
print(gc.is_tracked(plain), gc.is_tracked((plain, one)), gc.is_tracked((int, one)))
print(gc.is_tracked(tuple([1, 2])), gc.is_tracked(tuple(iter([1, 2]))), gc.is_tracked(Row([1])))
print(gc.is_tracked(plain[1:]), gc.is_tracked(plain.__add__(plain)), gc.is_tracked(plain.__mul__(2)))
print(gc.is_tracked(plain.__getnewargs__()), gc.is_tracked(Row([1]).__getnewargs__()[0]))
print(gc.is_tracked(list({1: 2}.items())[0]), gc.is_tracked(slice(1).indices(1)))
part = plain[1:]
gc.collect()
print(gc.is_tracked(part))
