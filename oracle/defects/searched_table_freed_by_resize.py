# A key's __eq__ may add to the dict that is being searched.
class Key:
    def __hash__(self):
        return hash("x")
    def __eq__(self, other):
        table[0] = None
        return False
table = {"x": None}
table[Key()] = None
print(len(table))
