# A built-in method that is its own __module__ is freed by the collector.
import gc
method = [].append
method.__module__ = method
del method
gc.collect()
print(gc.collect())
