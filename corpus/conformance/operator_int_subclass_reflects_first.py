# A subclass of int on the right gets its reflected method called before int adds.
# language: Data model, Emulating numeric types
class Tagged(int):
    def __radd__(self, other):
        return "tagged"
print(1 + Tagged(2), Tagged(2) + 1, 1.0 + Tagged(2))
