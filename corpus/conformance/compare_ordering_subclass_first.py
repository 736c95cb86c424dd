# < asks the right operand's __gt__ first if its type is a subclass of the left one's.
# language: Data model, Basic customization
class Base:
    def __init__(self, tag):
        self.tag = tag
    def __lt__(self, other):
        print("lt", self.tag)
        return NotImplemented
    def __gt__(self, other):
        print("gt", self.tag)
        return NotImplemented
    def __eq__(self, other):
        print("eq", self.tag)
        return NotImplemented
class Child(Base):
    pass
a = Base("a")
c = Child("c")
try:
    a < c
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
