# The parts of an instance of a subclass of float are exact floats.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Float(float):
    pass
attempt(lambda: type(Float(1).real))
attempt(lambda: Float(1).imag)
attempt(lambda: Float(1).__getnewargs__())
