# The cycle passes through a list, which the collector can clear.
import gc
method = [].append
method.__module__ = [method]
del method
gc.collect()
print(gc.collect())
