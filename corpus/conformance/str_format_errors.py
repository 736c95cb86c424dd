# str.format explains a malformed template or a missing argument.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: "{".format())
attempt(lambda: "}".format())
attempt(lambda: "{} {0}".format(1))
attempt(lambda: "{1}".format(1))
attempt(lambda: "{name}".format())
attempt(lambda: "{0!z}".format(1))
attempt(lambda: "{0[}".format(1))
attempt(lambda: "{0.}".format(1))
attempt(lambda: "{:{:{}}}".format(1, 2, 3))
