# A bool is an int that behaves as 0 or 1.
# language: Data model, numbers.Integral
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: True + True)
print(isinstance(True, int), int(True), float(False), bool(3) is True, (not 3) is False)
