# A frame takes over its arguments and releases its locals last to first.
# cpython
class Note:
    def __init__(self, tag):
        self.tag = tag
    def __del__(self):
        print("drop", self.tag)
def drops(a, b):
    del a
    print("after del")
    c = Note("c")
    def inner():
        return d
    d = Note("cell d")
    e = Note("e")
drops(Note("a"), Note("b"))
