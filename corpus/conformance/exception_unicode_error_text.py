# A Unicode error names one unit by its value, and any other span by its positions.
# cpython
for span in ((0, 1), (1, 2), (2, 3), (0, 3), (3, 4), (-1, 0), (1, 1)):
    print(UnicodeEncodeError("ascii", "\xe9\u20ac\U0001f600", span[0], span[1], "why"))
    print(UnicodeDecodeError("ascii", b"\x01\xff\x80", span[0], span[1], "why"))
    print(UnicodeTranslateError("\xe9\u20ac\U0001f600", span[0], span[1], "why"))
print(ascii(str(UnicodeEncodeError.__new__(UnicodeEncodeError, 1))))
