# The right operand's __rmul__ goes before repeating a sequence by its __index__.
# cpython
class Count:
    def __index__(self):
        return 2
class Both(Count):
    def __rmul__(self, other):
        return "rmul"
print([0] * Count(), Count() * "ab", [0] * Both())
