size = 0
for i in range(500000):
    size += len(repr([i, "a", (i, 0.5)])) + len(format(i, ">12,")) + len(str(i))
print(size)
