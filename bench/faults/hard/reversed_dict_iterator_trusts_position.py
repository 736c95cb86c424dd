table = dict.fromkeys(range(40))
for key in range(39):
    del table[key]
backwards = table.__reversed__()
table.clear()
table[0] = None
print(list(backwards))
