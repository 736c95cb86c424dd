# The repr of a str or of bytes picks its quotes and escapes by content.
# cpython
print(["plain", "it's", 'say "x"', "both ' and \"", "back\\slash", ""])
print(repr("\t\n\r\x00\x07\x1b\x7f\x80\xa0\xad"))
print(repr("\u200b\u2028\ud800\ue000\uffff\U0010ffff"))
print(len(repr("\xe9\u4e2d\U0001f600")), ascii("\xe9\u4e2d\U0001f600"))
print([b"", b"it's", b'"', b"'\"", b"\x00\t\n\\\x7f\xff"])
