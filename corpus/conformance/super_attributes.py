# A super object shows the class, the object and the object's class that it was made with.
# cpython
class Top:
    def chain(self):
        return ["Top"]
    @classmethod
    def owner(cls):
        return cls.__name__
    @property
    def value(self):
        return 1
class Left(Top):
    def chain(self):
        return ["Left", super().chain()]
class Right(Top):
    def chain(self):
        return ["Right", super().chain()]
class Bottom(Left, Right):
    value = 2
bottom = Bottom()
view = super(Bottom, bottom)
print(view.__class__, view.__thisclass__, view.__self__ is bottom, view.__self_class__, hasattr(view, "absent"))
