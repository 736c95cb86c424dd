# An exception's str and repr come from its args.
# cpython
for error in (Exception(), Exception("a"), Exception("a", 2), Exception((1, 2)), KeyError(), KeyError("k"), KeyError("k", 1)):
    print(error.args, ascii(str(error)), repr(error))
