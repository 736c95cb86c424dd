# OSError names two to five arguments, and drops all but two from args once it has a filename.
# cpython
for error in (OSError(), OSError(2), OSError(0, "s"), OSError(0, "s", None), OSError(0, "s", "f"),
              OSError(0, "s", "f", 9), OSError(0, "s", "f", 9, "g"), OSError(0, "s", None, 9, "g"),
              OSError(0, "s", "f", 9, "g", 6)):
    print(error.args, error.errno, error.strerror, error.filename, error.filename2, error)
error = OSError("x")
error.filename = "late"
print(error)
