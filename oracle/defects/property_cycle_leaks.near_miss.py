# The property is its own __doc__, which the collector clears.
import gc
gc.collect()
loop = property()
loop.__doc__ = loop
del loop
print(gc.collect(), gc.collect())
