# A bound method has its first argument already, so a keyword for it raises TypeError.
# language: Data model, Instance methods
class Shape:
    def area(self, scale=1):
        return scale
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: Shape().area(scale=2))
attempt(lambda: Shape.area(self=None, scale=3))
attempt(lambda: Shape().area(self=None))
