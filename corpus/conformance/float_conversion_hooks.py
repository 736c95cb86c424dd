# float() tries __float__, then __index__, and gives an exact float.
# language: 3.3.8 Emulating numeric types
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Real:
    def __init__(self, result):
        self.result = result
    def __float__(self):
        return self.result
class Indexed:
    def __init__(self, result):
        self.result = result
    def __index__(self):
        return self.result
class Float(float):
    pass
for result in [2.5, 3, "4"]:
    attempt(lambda: float(Real(result)))
    attempt(lambda: Float(Indexed(result)))
attempt(lambda: float())
attempt(lambda: float(1, 2))
attempt(lambda: Float(1, 2))
attempt(lambda: float(None))
attempt(lambda: type(float(Float(1))))
attempt(lambda: type(Float(1).real))
attempt(lambda: Float(1).imag)
attempt(lambda: Float(1).__getnewargs__())
