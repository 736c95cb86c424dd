# An operation that leaves an exact str whole returns it, and single Latin-1 characters are shared.
# cpython
class Text(str):
    pass
empty = ""
letter = "h"
for text in ["hello", Text("hello")]:
    for result in [text[:], text.__add__(""), empty.__add__(text), text.__mul__(1), text.__str__(), format(text, "s"),
                   text.__getnewargs__()[0]]:
        print(type(result).__name__, result is text)
    print(text[0] is letter, text[:1] is letter, text[::9] is letter, next(iter(text)) is letter, text[9:] is empty)
print(repr(5) is repr(5), format(5, "d") is format(5, "d"), str(Text("")) is empty)
