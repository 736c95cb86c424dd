# A bound method, an iterator or a view keeps its object alive for just as long as it needs it.
# cpython
class Note:
    def __init__(self, tag):
        self.tag = tag
        print("make", tag)
    def __del__(self):
        print("drop", self.tag)
    def method(self):
        return self.tag
m = Note("bound").method
print(m())
del m
it = iter([Note("iterated")])
next(it)
print("iterator not yet exhausted")
print(next(it, "exhausted"))
view = {1: Note("viewed")}.keys()
print(list(view))
view = None
print("end")
