# A call with the wrong number of arguments names the function by __qualname__, and what is missing.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
def none():
    pass
def three(a, b, c):
    pass
def optional(a, b=1):
    pass
class Holder:
    def bare():
        pass
attempt(lambda: none(1))
attempt(lambda: none(1, 2))
attempt(lambda: three())
attempt(lambda: three(1))
attempt(lambda: three(1, 2))
attempt(lambda: optional())
attempt(lambda: optional(1, 2, 3))
attempt(lambda: (lambda a: a)(1, 2))
attempt(Holder().bare)
three.__qualname__ = "renamed"
attempt(three)
