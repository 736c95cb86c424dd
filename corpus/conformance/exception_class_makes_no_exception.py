# Raising a class whose call gives something that is no exception is a TypeError, and the result is released.
# cpython
class Stray:
    def __del__(self):
        print("released")
class Odd(Exception):
    def __new__(cls):
        return Stray()
try:
    raise Odd
except TypeError as error:
    print(error)
try:
    raise ValueError from Odd
except TypeError as error:
    print(error)
