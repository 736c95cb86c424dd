# The cycle passes through a list, which the collector can clear.
import gc
gc.collect()
holder = []
view = super(object, 1)
super.__init__(view, object, holder)
holder.append(view)
del view, holder
print(gc.collect(), gc.collect())
