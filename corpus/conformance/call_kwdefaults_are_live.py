# The defaults of keyword-only parameters are read from __kwdefaults__ at each call.
# language: Data model, User-defined functions
def greet(*, name="a"):
    return name
print(greet.__kwdefaults__)
greet.__kwdefaults__["name"] = "b"
print(greet())
greet.__kwdefaults__ = None
try:
    print(greet())
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
