# An error in binding __bytes__ for %b is replaced by the TypeError for a missing method.
# cpython
class Packet:
    __bytes__ = property()
try:
    print(b"%b" % Packet())
except Exception as error:
    print(type(error).__name__, error)
