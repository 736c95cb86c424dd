# A subclass of a built-in gets its truth from its own __len__, unless it inherits a __bool__.
# language: Built-in Types, Truth Value Testing
class Number(int):
    def __len__(self):
        return 0
class Hollow(list):
    def __len__(self):
        return 0
class Word(str):
    def __len__(self):
        return 3
print(bool(Number(5)), bool(Hollow([1])), bool(Word("")))
