# An f-string field calls __format__ with its spec, after any conversion.
# language: Lexical analysis, f-strings
class Value:
    def __format__(self, spec):
        return "format[" + spec + "]"
    def __repr__(self):
        return "repr"
    def __str__(self):
        return "str"
width = 6
print(f"{Value()} {Value():>{width}} {Value()!r:>{width}} {Value()!s}")
