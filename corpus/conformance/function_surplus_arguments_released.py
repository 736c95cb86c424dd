# A call with too many arguments releases the surplus ones first.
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
try:
    make()(Noisy("first"), Noisy("second"), Noisy("surplus"), Noisy("more"))
except TypeError:
    print("refused")
