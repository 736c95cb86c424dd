# Text hashes by SipHash-1-3 over its narrowest fixed-width form.
# cpython
for text in ["", "a", "abcdefg", "abcdefgh", "abcdefghijklmnopq", "\xe9t\xe9", "\u20acuro", "\U0001f600ab"]:
    print(hash(text), hash(bytes(text, "utf-8")), hash("\U0001f600".__add__(text)[1:]))
