# An exception's traceback keeps the locals of the frames that it left.
# cpython
class Note:
    def __init__(self, tag):
        self.tag = tag
    def __del__(self):
        print("drop", self.tag)
def inner(a):
    b = Note("inner local")
    raise KeyError
def outer():
    c = Note("outer local")
    inner(Note("argument"))
try:
    outer()
except KeyError as e:
    kept = e
print("handled")
del kept
