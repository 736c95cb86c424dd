# disable and enable switch only automatic collection, so collect works either way.
# cpython
import gc
gc.disable()
print(gc.isenabled())
gc.collect()
cycle = []
cycle.append(cycle)
del cycle
print(gc.collect(), gc.isenabled())
print(gc.enable(), gc.isenabled())
