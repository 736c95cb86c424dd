# A temporary dies as soon as its use has consumed it.
# cpython
class Note:
    def __init__(self, tag):
        self.tag = tag
        print("make", tag)
    def __del__(self):
        print("drop", self.tag)
    def method(self):
        return self.tag
Note("unused")
print(Note("temporary").tag)
print(len([Note("in a display")]))
