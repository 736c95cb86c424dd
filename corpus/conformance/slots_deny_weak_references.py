# A class with __slots__ supports weak references only if it names __weakref__.
# language: Data model, __slots__
import weakref
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for slots in (("a",), ("a", "__weakref__")):
    target = type("A", (), {"__slots__": slots})()
    attempt(lambda: weakref.ref(target)() is target)
