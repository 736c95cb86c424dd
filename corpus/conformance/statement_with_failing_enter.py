# If __enter__ raises, __exit__ is not called.
# language: Compound statements, The with statement
class Broken:
    def __enter__(self):
        raise ValueError("enter")
    def __exit__(self, *details):
        print("exit")
try:
    with Broken():
        print("body")
except ValueError as error:
    print(error)
