# The errors of linearization name classes by their `__name__` attribute.
# cpython
class Meta(type):
    @property
    def __name__(cls):
        return cls.shown
class A(metaclass=Meta):
    shown = "first"
class B(A):
    shown = 2
class C(metaclass=Meta):
    pass
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
for bases in ((A, A), (B, B), (C, C), (A, B), (object, C)):
    attempt(lambda: Meta("D", bases, {}))
