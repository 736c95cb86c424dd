# An iterator over a dict's items that has yielded itself is freed by the collector.
import gc
table = {"key": None}
cursor = iter(table.items())
table["key"] = cursor
next(cursor)
del table, cursor
gc.collect()
print(gc.collect())
