# An AttributeError in binding __round__ makes the method count as missing.
# cpython
class Amount:
    __round__ = property()
try:
    print(round(Amount()))
except Exception as error:
    print(type(error).__name__, error)
