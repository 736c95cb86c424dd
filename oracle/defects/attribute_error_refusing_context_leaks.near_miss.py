# An AttributeError that takes the failed look-up's name through a hook is released.
class Stubborn(AttributeError):
    def __setattr__(self, name, value):
        print(name)
    def __del__(self):
        print("released")
class Failing:
    def __getattr__(self, name):
        raise Stubborn()
try:
    Failing().absent
except AttributeError:
    pass
print("done")
