# The conversion %d takes __int__ or __index__, and %x takes only __index__.
# cpython
class Whole:
    def __int__(self):
        return 11
class Position:
    def __index__(self):
        return 12
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: "%d %d %d" % (Whole(), Position(), 2.9))
attempt(lambda: "%x %c %.1f" % (Position(), 65, Position()))
attempt(lambda: "%x" % Whole())
attempt(lambda: "%f" % Whole())
