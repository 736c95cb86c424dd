# A map keeps no tuple, so yielding itself leaves only the cycle through the list.
import gc
items = []
results = map(callable, items)
items.append(results)
next(results)
del items, results
gc.collect()
print(gc.collect())
