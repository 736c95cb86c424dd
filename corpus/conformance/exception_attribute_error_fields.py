# A failed look-up fills name and obj unless either is set, and __init__ resets both.
# cpython
class Watched(AttributeError):
    def __setattr__(self, name, value):
        print("set", name)
        super().__setattr__(name, value)
class Failing:
    def __getattr__(self, name):
        raise error
failing = Failing()
named = AttributeError()
named.name = "mine"
for error in (AttributeError("m"), Watched(), named):
    try:
        failing.absent
    except AttributeError as caught:
        print(caught.name, caught.obj is failing)
        caught.__init__()
        print(caught.name, caught.obj)
