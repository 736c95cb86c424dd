# A collection untracks only exact tuples of atoms.
# cpython
import gc
class Pair(tuple):
    pass
tracked = gc.is_tracked
atoms = tuple([1, "a", None, int])
mutable = tuple([1, []])
with_dict = tuple([{}])
derived = Pair([1, 2])
table = {1: 2}
gc.collect()
print(tracked(atoms), tracked(mutable), tracked(with_dict), tracked(derived), tracked(table))
outer = tuple([atoms, 2])
gc.collect()
print(tracked(outer), outer)
