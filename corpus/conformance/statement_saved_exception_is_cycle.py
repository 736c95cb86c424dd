# An exception that is saved in a local of the frame that caught it makes a cycle.
# cpython
import gc
class Note:
    def __init__(self, tag):
        self.tag = tag
    def __del__(self):
        print("drop", self.tag)
def cyclic():
    d = Note("in a cycle")
    try:
        raise KeyError
    except KeyError as e:
        saved = e
gc.collect()
cyclic()
print(gc.collect())
