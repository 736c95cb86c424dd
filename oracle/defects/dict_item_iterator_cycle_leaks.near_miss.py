# An iterator over the values keeps no pair, so yielding itself leaves only the cycle through the dict.
import gc
table = {"key": None}
cursor = iter(table.values())
table["key"] = cursor
next(cursor)
del table, cursor
gc.collect()
print(gc.collect())
