# A traceback's tb_next refuses a loop, and its other attributes are read-only.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
def fail():
    raise ValueError
try:
    fail()
except ValueError as error:
    outer = error.__traceback__
inner = outer.tb_next
print(outer.tb_lineno, inner.tb_lineno, inner.tb_next, dir(outer))
attempt(lambda: setattr(inner, "tb_next", outer))
attempt(lambda: setattr(inner, "tb_next", 1))
attempt(lambda: delattr(inner, "tb_next"))
attempt(lambda: setattr(inner, "tb_lineno", 1))
