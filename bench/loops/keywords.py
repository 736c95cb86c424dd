class Options:
    def __init__(self, size, *, scale=1, offset=0):
        self.value = size * scale + offset
def place(x, y=0, *, z=0):
    return x + y + z
def forward(*args, **keywords):
    return place(*args, **keywords)
def work():
    total = 0
    for i in range(500000):
        total += place(i, z=1, y=2) - forward(i, z=1) + Options(1, offset=2).value
    return total
print(work())
