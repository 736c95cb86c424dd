# A cycle through any field of an exception is collected.
# cpython
import gc
gc.collect()
for row in ((KeyError, "__context__"), (KeyError, "__cause__"), (KeyError, "extra"), (SystemExit, "code"),
            (StopIteration, "value"), (UnboundLocalError, "name"), (FileNotFoundError, "filename"),
            (TabError, "text"), (MemoryError, "__cause__")):
    error = row[0]()
    setattr(error, row[1], error)
    del error
    print(row[1], gc.collect())
