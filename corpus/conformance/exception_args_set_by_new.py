# __new__ records the arguments, so a subclass whose __init__ ignores them still has them.
# cpython
class Quiet(Exception):
    def __init__(self, first, second):
        self.first = first
class Loud(Exception):
    def __init__(self, first):
        before = self.args
        super().__init__(first)
        print(before == self.args, before is self.args)
print(repr(Quiet(1, 2)), Quiet(1, 2).__dict__)
print(repr(Loud([])))
print(BaseException.__new__(KeyError, 1, 2).args)
try:
    BaseException.__new__(OSError)
except TypeError as problem:
    print(problem)
