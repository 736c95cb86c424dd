# An unbound super binds to the instance that it is read from, and a bound one stays as it is.
# cpython
class Mine(super):
    pass
class A:
    def name(self):
        return "A"
class B(A):
    def name(self):
        return "B"
B.plain = super(B)
B.mine = Mine(B)
B.bound = super(B, B())
print(B.plain, B().plain.name(), type(B().mine), B().mine.name(), B().bound is B.bound)
