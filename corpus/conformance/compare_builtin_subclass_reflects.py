# A subclass of int is asked first against an int, but not against a bool or a float.
# cpython
class Big(int):
    def __ge__(self, other):
        return "Big.ge"
print(1 <= Big(0), True <= Big(0), 1.0 <= Big(0), Big(0) <= Big(0))
