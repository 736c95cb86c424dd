class Claim:
    def __init__(self, depth):
        self.depth = depth

    @property
    def __bases__(self):
        return (Claim(self.depth - 1),) if self.depth else ()


print(issubclass(Claim(2), int))
