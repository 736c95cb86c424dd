# A repr picks the quote that needs no escape, and escapes what is not printable.
# cpython
for text in ["", "a'b", 'a"b', "'\"", "\\\t\n\r\x00\x7f", "\x80\xa0\xad\xe9", "\u0378\u20ac\u2028\ud800",
             "\U0001f600\U000e0001\U0010ffff", "\u20ac'".__mul__(150)]:
    print(repr(text), ascii(text))
for data in [b"", b"a'b", b"'\"", b"\\\t\n\r\x00\x7f\xe9"]:
    print(repr(data))
