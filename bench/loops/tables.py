def work():
    table = {}
    members = set()
    for i in range(1000000):
        table[i, "k"] = i
        members.add(i)
    total = 0
    for key in table:
        if key[0] in members:
            total += table[key]
    return total
print(work())
