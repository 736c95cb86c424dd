# Formatting a float into bytes replaces even a MemoryError with a TypeError.
class Number:
    def __float__(self):
        raise MemoryError
try:
    b"%f" % Number()
except TypeError as error:
    print(error)
