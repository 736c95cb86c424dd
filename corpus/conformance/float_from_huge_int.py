# float() of an int beyond its range is an OverflowError.
# language: Built-in Functions, float
huge = int(1e308) + int(1e308)
try:
    float(huge)
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
