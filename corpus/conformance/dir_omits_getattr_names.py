# dir() does not list the names that __getattr__ makes up.
# cpython
class Magic:
    def __getattr__(self, name):
        print("getattr", name)
        return 1
    def method(self):
        pass
m = Magic()
print(m.virtual, "virtual" in dir(m), "__weakref__" in dir(m))
