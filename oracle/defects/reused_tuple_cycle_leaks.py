# A zip that has yielded itself is freed by the collector.
import gc
items = []
pairs = zip(items)
items.append(pairs)
next(pairs)
del items, pairs
gc.collect()
print(gc.collect())
