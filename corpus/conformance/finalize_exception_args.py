# An exception's args live until its handler ends.
# cpython
class Note:
    def __init__(self, tag):
        self.tag = tag
    def __repr__(self):
        return self.tag
    def __del__(self):
        try:
            [].pop()
        except IndexError as e:
            print("drop", self.tag, type(e).__name__, e)
try:
    raise ValueError(Note("payload"))
except ValueError as e:
    print(type(e).__name__, e)
    print("handler ends")
