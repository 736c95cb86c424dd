# A traceback keeps the raising frame's locals alive until with_traceback takes it away.
# cpython
class Local:
    def __del__(self):
        print("local dies")
def fail():
    held = Local()
    raise KeyError(1)
try:
    fail()
except KeyError as error:
    kept = error
other = ValueError()
print(other.with_traceback(kept.__traceback__) is other)
print(kept.with_traceback(None).__traceback__)
other.__traceback__ = None
try:
    other.with_traceback(1)
except TypeError as problem:
    print(problem)
