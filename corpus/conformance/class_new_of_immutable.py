# A subclass of an immutable type sets its value in __new__.
# language: Data model, Basic customization
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class Pair(tuple):
    def __new__(cls, item):
        return tuple.__new__(cls, [item, item])
try1(Pair, 1)
