# int() checks the count of its arguments, then the base, then the text.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Int(int):
    pass
class Base:
    def __index__(self):
        print("index")
        return 16
attempt(lambda: int())
attempt(lambda: Int())
attempt(lambda: int(1, 2, 3))
attempt(lambda: Int(1, 2, 3))
attempt(lambda: int("1", 1))
attempt(lambda: int("1", 37))
attempt(lambda: int("1", -2))
attempt(lambda: int("1", 0x10000000000000000))
attempt(lambda: int(1, "a"))
attempt(lambda: int(1, Base()))
attempt(lambda: Int("ff", Base()))
attempt(lambda: int(None))
attempt(lambda: int([]))
attempt(lambda: int.__new__(bool, 1))
