# A traceback keeps the locals of its frames, and of their callers, until it dies.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
def fail(first, second):
    raise ValueError
def catch(argument):
    try:
        fail(Noisy("first"), Noisy("second"))
    except ValueError as error:
        return error
def caller(argument):
    return catch(Noisy("catch"))
kept = caller(Noisy("caller"))
print("returned")
kept.__traceback__.tb_next = None
print("cut")
kept.__traceback__ = None
print("end")
