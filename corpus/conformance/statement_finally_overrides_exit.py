# A finally block runs on every way out, and its own way out replaces the pending one.
# language: 8.4.4 finally clause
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
try:
    try:
        raise KeyError("first")
    finally:
        raise ValueError("second")
except ValueError as e:
    print(repr(e.__context__), e.__cause__, e.__suppress_context__)
