# enumerate counts from its start, which may be any int.
# language: Built-in Functions, enumerate
print(list(enumerate("ab")), list(enumerate(start=-1, iterable="ab")))
print(list(enumerate("abc", 2**63 - 2)), list(enumerate("a", 2**70)))
try:
    print(enumerate("a", 1.0))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
