# A decoding error covers the longest start of a sequence that was well formed.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for data in [b"a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80", b"a\xff", b"\xc0\x80", b"\xe2\x82", b"\xe2\x82a", b"\xe2a",
             b"\xe0\x80\x80", b"\xed\xa0\x80", b"\xf0\x80", b"\xf0\x90\x80a", b"\xf4\x90\x80\x80"]:
    for encoding in ["utf-8", "ascii", "Latin-1"]:
        attempt(lambda: str(data, encoding))
