# An unhashable object cannot be a key.
# language: Built-in Types, Mapping Types
try:
    {}[[]] = 1
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
