# OSError itself, and no subclass, turns into the subclass that its error number stands for.
# cpython
class Number(int):
    def __hash__(self):
        print("hash")
        return 2
    def __eq__(self, other):
        print("eq", other)
        return self.real == 7
class Mine(OSError):
    pass
for number in range(120):
    if type(OSError(number, "")) is not OSError:
        print(number, type(OSError(number, "")).__name__)
print(repr(OSError(True, "")), repr(OSError(2.0, "")), repr(Mine(2, "")), repr(TimeoutError(2, "")))
print(type(OSError(Number(7), "")), type(OSError(Number(8), "")))
