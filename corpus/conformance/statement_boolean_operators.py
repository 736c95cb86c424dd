# "and" and "or" give the last operand that they evaluated.
# language: Expressions, Boolean operations
class Loud:
    def __bool__(self):
        print("## asked")
        return False
print(type(Loud() and 1).__name__, Loud() and 1 or 2, 1 if not (Loud() or Loud()) else 2)
