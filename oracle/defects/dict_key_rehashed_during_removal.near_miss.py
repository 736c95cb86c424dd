# The key comes back with the hash that it had.
class Key:
    code = 0
    def __hash__(self):
        return Key.code
    def __eq__(self, other):
        table.popitem()
        Key.code = 0
        table[self] = None
        return True
table = {Key(): None}
del table[Key()]
table[0] = None
print(list(table))
