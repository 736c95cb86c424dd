# OSError reads its arguments in __new__, unless a subclass overrides __init__ alone.
# cpython
class Init(OSError):
    def __init__(self, number):
        print(self.args, self.errno)
        super().__init__(number, "made", "file")
class Both(OSError):
    def __new__(cls, number):
        return super().__new__(cls, number, "new")
    def __init__(self, number):
        super().__init__(9, "ignored")
print(Init(1), Both(1))
error = OSError(0, "a")
error.__init__(1, "b")
print(error)
