# A parameter after * can be given only by keyword.
# language: Compound statements, Function definitions
def connect(host, *, port, secure=False):
    return host, port, secure
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: connect("a", port=1))
attempt(lambda: connect("a", 1))
attempt(lambda: connect("a"))
attempt(lambda: connect("a", 1, port=2))
