# dir() of a method lists its function's attributes as well as its own.
# cpython
class Magic:
    def __getattr__(self, name):
        print("getattr", name)
        return 1
    def method(self):
        pass
m = Magic()
Magic.method.tagged = True
print("tagged" in dir(Magic.method), "tagged" in dir(m.method), "__func__" in dir(m.method))
