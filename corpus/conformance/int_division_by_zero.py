# Every kind of division by zero raises ZeroDivisionError.
# language: Expressions, Binary arithmetic operations
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: 1 / 0)
attempt(lambda: 1 // False)
attempt(lambda: 2**70 % 0)
attempt(lambda: divmod(1.0, 0))
attempt(lambda: 1 / -0.0)
