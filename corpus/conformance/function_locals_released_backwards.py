# A returning call releases its locals last to first, and then the function.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
def make():
    def body(first, second):
        third = Noisy("third")
    body.extra = Noisy("function")
    return body
make()(Noisy("first"), Noisy("second"))
