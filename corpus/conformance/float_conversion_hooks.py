# float() tries __float__ and then __index__.
# language: Built-in Functions, float
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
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
attempt(lambda: type(float(Float(1))) is float)
