# An operation that leaves an int unchanged returns an exact int itself, and an exact copy of any other.
# cpython
class Int(int):
    pass
for n in [1000, 0x10000000000000000, Int(1000), Int(0x10000000000000000), Int(-7), True]:
    for result in [int(n), n.real, n.numerator, n.__pos__(), n.__abs__(), n.__index__(), n.__int__()]:
        print(result, type(result).__name__, result is n)
    print(n.imag, n.denominator, n.__getnewargs__())
