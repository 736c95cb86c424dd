# Every reference is dead and has lost its callback before the first callback runs, newest first.
# cpython
import weakref
class Plain:
    pass
class Callback:
    def __init__(self, name):
        self.name = name
    def __call__(self, reference):
        print("call", self.name, len(references))
        while references:
            other = references.pop()
            print(other(), other.__callback__)
    def __del__(self):
        print("release", self.name)
target = Plain()
references = [weakref.ref(target, Callback("old")), weakref.ref(target, Callback("new")), weakref.ref(target)]
del target
