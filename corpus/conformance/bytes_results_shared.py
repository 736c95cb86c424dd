# An operation that leaves exact bytes whole returns them, and single bytes are mostly shared.
# cpython
class Data(bytes):
    pass
empty = b""
letter = b"h"
for data in [b"hello", Data(b"hello")]:
    for result in [data[:], bytes(data), data.__add__(b""), empty.__add__(data), data.__mul__(1), data.__getnewargs__()[0]]:
        print(type(result).__name__, result is data)
    print(data[:1] is letter, data[::9] is letter, data[9:] is empty, data.__mul__(0) is empty)
print(bytes([104]) is letter, bytes((104,)) is letter, Data().__add__(Data()) is empty)
