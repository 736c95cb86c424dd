# A list that the count's __index__ empties is repeated as it then is.
# cpython
items = [1, 2, 3]
class Count:
    def __index__(self):
        items.clear()
        return 3
print(items * Count())
