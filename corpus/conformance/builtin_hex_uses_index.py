# hex, oct and bin take __index__ and put the sign before the prefix.
# language: Built-in Functions, hex
class Code:
    def __index__(self):
        return -10
print(hex(Code()), oct(Code()), bin(Code()), hex(2**64))
try:
    print(hex(1.0))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
