# Each field of an f-string is evaluated and formatted before the next.
# language: Lexical analysis, f-strings
class Step:
    def __init__(self, name):
        print("make", name)
        self.name = name
    def __format__(self, spec):
        print("format", self.name)
        return self.name
print(f"{Step('a')}-{Step('b')}")
