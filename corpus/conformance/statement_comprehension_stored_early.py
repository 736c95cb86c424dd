# A local takes a comprehension's result before its variable dies, unless the two have one name.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
def several():
    a, b = Noisy("a"), Noisy("b")
    a, b = 0, [0 for item in [Noisy("item")]]
def same_name():
    item = Noisy("outer")
    item = [0 for item in [Noisy("inner")]]
def failing():
    a, b = Noisy("value"), [1 / 0 for item in [Noisy("item")]]
several()
same_name()
try:
    failing()
except ZeroDivisionError:
    print("failed")
