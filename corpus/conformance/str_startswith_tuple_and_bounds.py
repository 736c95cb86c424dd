# startswith and endswith take a tuple of choices and the bounds of a slice.
# language: Built-in Types, String Methods
print("hello".startswith(("x", "he")), "hello".startswith("l", 2), "hello".endswith("ll", 0, -1))
print("a".startswith("", 1), "a".startswith("", 2), "a".endswith(()))
try:
    print("a".startswith(["a"]))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
