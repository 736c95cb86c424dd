class Left:
    def __eq__(self, other):
        second.clear()
        return NotImplemented


class Right:
    def __eq__(self, other):
        return True


second = {0: Right()}
print({0: Left()} == second)
