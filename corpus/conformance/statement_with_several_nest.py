# Several managers in one with statement are entered from the left and left in reverse.
# language: Compound statements, The with statement
class Step:
    def __init__(self, name):
        print("make", name)
        self.name = name
    def __enter__(self):
        print("enter", self.name)
    def __exit__(self, *details):
        print("exit", self.name)
with Step("a"), Step("b"):
    print("body")
