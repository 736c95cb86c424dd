# Only one base of a class may have slots that are not empty.
# language: Data model, __slots__
class Slotted:
    __slots__ = ("a",)
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for slots in ((), ("b",)):
    attempt(lambda: type("Both", (Slotted, type("Other", (), {"__slots__": slots})), {}).__name__)
