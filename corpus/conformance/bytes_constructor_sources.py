# bytes() takes a size, or an iterable of ints from 0 to 255.
# language: Built-in Types, Bytes Objects
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
class Data(bytes):
    pass
for source in [0, 3, True, -1, [1, 255], (7,), range(3), {65: 1}, [256], [-1], [0x10000000000000000], ["a"], 1.5, None,
               b"ab", Data(b"ab")]:
    attempt(lambda: bytes(source))
    attempt(lambda: Data(source))
print(bytes(), len(bytes(range(256))))
