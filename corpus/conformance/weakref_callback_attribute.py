# A reference's __callback__ is read-only, and calling the reference takes no argument.
# language: weakref, ref
import weakref
class Plain:
    pass
def ignore(ref):
    pass
p = Plain()
early = weakref.ref(p, ignore)
print(early.__callback__ is ignore, weakref.ref(p).__callback__)
try:
    early.__callback__ = None
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
try:
    early(1)
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
