# == asks a right operand first if its type is a subclass of the left one's.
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
print(a == c)
print(c == a)
