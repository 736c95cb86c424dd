# A property that is its own __name__ is freed by the collector.
import gc
gc.collect()
loop = property()
loop.__name__ = loop
del loop
print(gc.collect(), gc.collect())
