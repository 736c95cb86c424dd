# An AttributeError records the name and the object, and uses the class's present name.
# cpython
class Plain:
    def method(self):
        pass
p = Plain()
Plain.__name__ = "Renamed"
try:
    p.other
except AttributeError as e:
    print(type(e).__name__, e, e.name, e.obj is p)
