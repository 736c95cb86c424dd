# A container shows its items by repr, whatever __str__ they or it have.
# cpython
class Mixed(list):
    def __str__(self):
        return "mixed bag"
print(Mixed([1, "a"]), repr(Mixed([1, "a"])), [Mixed()])
