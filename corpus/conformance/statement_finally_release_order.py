# A pending result or exception stays alive while a finally clause runs.
# cpython
class Note:
    def __init__(self, tag):
        self.tag = tag
    def __del__(self):
        print("drop", self.tag)
def returns():
    try:
        return Note("first result")
    finally:
        print("finally")
def overrides():
    for i in range(3):
        try:
            try:
                raise KeyError(Note("payload"))
            finally:
                print("inner", i)
        except KeyError:
            if i == 0:
                continue
            break
        finally:
            print("outer", i)
    else:
        print("not reached")
    return i
print(returns().tag, overrides())
