# The arithmetic methods of int take one int and decline anything else.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
attempt(lambda: (7).__add__(True))
attempt(lambda: (7).__radd__(2))
attempt(lambda: (7).__sub__(2))
attempt(lambda: (7).__rsub__(2))
attempt(lambda: (7).__add__(1.0))
attempt(lambda: (7).__sub__("a"))
attempt(lambda: (7).__rsub__(None))
attempt(lambda: (7).__add__())
attempt(lambda: (7).__neg__(1))
attempt(lambda: int.__add__("a", 1))
attempt(lambda: True.__neg__())
