# Attributes die in the order in which the class first saw their names, while __dict__ shows the instance's own.
# cpython
class Mortal:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
class Holder:
    pass
first = Holder()
first.a = first.b = first.c = None
second = Holder()
second.c = Mortal("c")
second.a = Mortal("a")
second.b = Mortal("b")
print(list(second.__dict__))
del second
