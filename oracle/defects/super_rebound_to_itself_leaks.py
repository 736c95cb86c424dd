# A super that a second __init__ binds to itself is freed by the collector.
import gc
gc.collect()
view = super(object, 1)
super.__init__(view, object, view)
del view
print(gc.collect(), gc.collect())
