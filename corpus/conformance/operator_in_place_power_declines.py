# When __ipow__ returns NotImplemented, **= goes on to __pow__.
# language: Data model, Emulating numeric types
class Number:
    def __ipow__(self, other):
        return NotImplemented
    def __pow__(self, other):
        return "pow"
x = Number()
x **= 2
print(x)
