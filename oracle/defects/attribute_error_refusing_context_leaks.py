# An AttributeError that refuses to take the failed look-up's name is released.
class Stubborn(AttributeError):
    def __setattr__(self, name, value):
        raise KeyError(name)
    def __del__(self):
        print("released")
class Failing:
    def __getattr__(self, name):
        raise Stubborn()
try:
    Failing().absent
except KeyError:
    pass
print("done")
