# Only None and the numbers have a __bool__ of their own, and int cannot make a bool.
# cpython
import types
print(bool(ValueError()), bool(types.CellType()), bool(types.CellType(0)))
print(hasattr([], "__bool__"), hasattr(object, "__bool__"), None.__bool__(), int.__bool__(4))
try:
    int.__new__(bool, 1)
except Exception as e:
    print(type(e).__name__, e)
