# A repr that fails leaves no container marked as being shown.
# cpython
class Link:
    def __repr__(self):
        return repr(self.to)
link = Link()
link.to = set([link])
holder = [[link]]
del link.to
try:
    repr(holder)
except Exception as e:
    print(type(e).__name__, e)
link.to = holder
print(holder)
link.to = "mended"
print(holder)
