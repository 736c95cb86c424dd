# A message cuts a long type name at a number of UTF-8 bytes, and drops a character that the cut would split.
# cpython
for name in ["a".__mul__(300), "\xe9".__mul__(150), "\u20ac".__mul__(100)]:
    try:
        len(type(name, (), {})())
    except TypeError as error:
        print(len(str(error)), ascii(str(error)[-20:]))
