# A traceback has an entry for each frame, outermost first, and tb_next refuses a loop.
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
