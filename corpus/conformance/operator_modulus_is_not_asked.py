# Three-argument pow calls no method of the modulus.
# language: Data model, Emulating numeric types
class Modulus:
    def __pow__(self, *rest):
        return "pow"
    def __rpow__(self, *rest):
        return "rpow"
try:
    print(pow(2, 3, Modulus()))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
