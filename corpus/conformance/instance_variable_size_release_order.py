# An instance of a subclass of int releases attributes in the order in which its class first saw them.
# cpython
class Mortal:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
class Number(int):
    pass
number = Number()
number.y = number.x = 0
number = Number()
number.x = Mortal("x")
number.y = Mortal("y")
del number
