# Three-argument pow falls back on __rpow__ and passes it the modulus.
# language: Data model, Emulating numeric types
class Exponent:
    def __rpow__(self, base, modulus=None):
        return base, modulus
print(2 ** Exponent(), pow(2, Exponent(), 7))
