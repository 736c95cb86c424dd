# The % operator takes a tuple as its list of values, and they must match the fields in number.
# language: Built-in Types, printf-style String Formatting
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: "%s %s" % (1, 2))
attempt(lambda: "%s" % ((1, 2),))
attempt(lambda: "%s" % (1, 2))
attempt(lambda: "%s %s" % [1, 2])
