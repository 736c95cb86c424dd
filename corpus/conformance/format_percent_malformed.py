# A format that ends early or has an unknown conversion raises ValueError.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: "%" % ())
attempt(lambda: "%(key" % {})
attempt(lambda: "ab%y" % 1)
attempt(lambda: "%*d" % ("wide", 1))
attempt(lambda: "%c" % "ab")
