# At shutdown the globals are garbage in a cycle, so finalizers run with them intact.
# cpython
class Note:
    def __init__(self, tag):
        self.tag = tag
    def __del__(self):
        print("drop", self.tag)
class Reader:
    def __del__(self):
        print("sees", word, second.tag)
word = "still here"
first = Note("first")
reader = Reader()
second = Note("second")
nested = [Note("in a list"), {"k": Note("in a dict")}]
del first
first = Note("rebound")
loop = Note("garbage")
loop.me = loop
del loop
print("end")
