# Each collection untracks the tuples whose items are already untracked when it reaches them.
# cpython
import gc
def wrap(item):
    return (item, 1)
gc.collect()
outer = wrap(wrap(wrap(1.5)))
for attempt in range(4):
    print(gc.is_tracked(outer), gc.is_tracked(outer[0]), gc.is_tracked(outer[0][0]))
    gc.collect()
