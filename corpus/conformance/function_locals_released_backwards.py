# A returning call releases its locals last to first and then the function; surplus arguments go first.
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
try:
    make()(Noisy("first"), Noisy("second"), Noisy("surplus"), Noisy("more"))
except TypeError:
    print("refused")
