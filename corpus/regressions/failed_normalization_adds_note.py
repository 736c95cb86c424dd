# If an exception that is raised cannot be made again as its own class, the failure gets a note.
log = []
class K0(type):
    def __subclasscheck__(self, other): ...
class K1(StopIteration, metaclass=K0): ...
r0 = K1()
K1.__init__ = None
try: raise r0
except BaseException as r1: log.append(len(getattr(r1, '__notes__', None)))
assert log == [1]
