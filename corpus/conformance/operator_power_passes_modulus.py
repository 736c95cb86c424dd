# Three-argument pow passes the modulus to __pow__, and ** passes none.
# language: Data model, Emulating numeric types
class Number:
    def __pow__(self, *rest):
        return rest
print(Number() ** 2, pow(Number(), 2, 5), pow(Number(), 2, None))
