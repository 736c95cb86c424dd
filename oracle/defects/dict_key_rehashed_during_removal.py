# A dict stays sound if a key's __eq__ stores that key anew during its removal.
class Key:
    code = 0
    def __hash__(self):
        return Key.code
    def __eq__(self, other):
        table.popitem()
        Key.code = 2
        table[self] = None
        return True
table = {Key(): None}
del table[Key()]
table[0] = None
print(list(table))
