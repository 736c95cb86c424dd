# super searches the object's MRO after the given type, and binds what it finds.
# language: Data model, Invoking Descriptors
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
print(bottom.chain(), view.owner(), view.value, super(Left, Bottom).chain is Right.chain)
