# An exception in a callback stops neither the other callbacks nor the exception in flight.
# cpython
import weakref
class Plain:
    pass
def fail(reference):
    raise ValueError("ignored")
def watched():
    target = Plain()
    references.append(weakref.ref(target, lambda reference: print("still called")))
    references.append(weakref.ref(target, fail))
    references.append(weakref.ref(target, 5))
    return target
references = []
try:
    [watched(), {}["key"]]
except KeyError as error:
    print(repr(error), error.__context__)
