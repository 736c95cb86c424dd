# When both sides decline ==, identity decides.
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
a = Base("a")
b = Base("b")
print(a == b)
print(a == a)
print(None == a)
