# chr and ord are inverses over the range of code points.
# language: Built-in Functions, chr
print([ord(chr(code)) for code in (0, 255, 0xD800, 0x10FFFF)], ord(b"a"))
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: chr(0x110000))
attempt(lambda: chr(-1))
attempt(lambda: ord("ab"))
