# A proxy is dead as soon as the last reference to its target goes.
# cpython
import weakref
class Queue(list):
    pass
jobs = Queue(["wash", "dry"])
view = weakref.proxy(jobs)
del jobs
try:
    print(len(view))
except ReferenceError as e:
    print(type(e).__name__, e)
