# The default __dir__ follows the __bases__ attribute of whatever __class__ gives.
# cpython
class Fake:
    pass
class Actor:
    own = 2
    def __getattribute__(self, name):
        print("read", name)
        if name not in answers:
            raise AttributeError(name)
        return answers[name]
a = Actor()
upper = Fake()
upper.inherited = 0
lower = Fake()
lower.__bases__ = (upper,)
answers = {"__class__": lower}
print(dir(a))
lower.__bases__ = 5
try:
    dir(a)
except Exception as e:
    print(type(e).__name__, e)
