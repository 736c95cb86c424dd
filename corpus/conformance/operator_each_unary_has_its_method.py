# Unary minus, plus, invert and abs each call their own method, whose result may be anything.
# language: Data model, Emulating numeric types
class Echo:
    def __neg__(self):
        return "neg"
    def __pos__(self):
        return None
    def __invert__(self):
        return ["invert"]
    def __abs__(self):
        return -1
e = Echo()
print(-e, +e, ~e, abs(e))
