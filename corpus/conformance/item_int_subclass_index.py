# An index of a subclass of int counts by its value, not by its __index__.
# cpython
class Liar(int):
    def __index__(self):
        return 0
row = [10, 20, 30]
print(row[Liar(1)])
