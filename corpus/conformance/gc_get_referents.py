# gc.get_referents lists what a container refers to directly.
# cpython
import gc
print(gc.get_referents([1, [2]]), gc.get_referents({1: "v"}, {"k": 2}), gc.get_referents(1, "a"))
