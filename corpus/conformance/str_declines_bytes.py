# The comparison methods of str and of bytes decline each other and any other type.
# cpython
print("a".__eq__(b"a"), b"a".__lt__(1))
