def look(table, key):
    return table[key]
misses = 0
for i in range(1500000):
    try:
        look({}, i)
    except KeyError:
        misses += 1
print(misses)
