# A subclass of an immutable built-in may take keywords in __init__ alone.
# cpython
class Tagged(tuple):
    def __init__(self, items, tag):
        self.tag = tag
class Bare(tuple):
    pass
print(Tagged([1], tag="t").tag)
try:
    print(Bare([1], tag="t"))
except Exception as error:
    print(type(error).__name__, error)
