class Value:
    def __eq__(self, other):
        table.clear()
        return NotImplemented


table = {0: Value()}
print((0, 0) in table.items())
