# add_note keeps strs in the __notes__ attribute, which must be a list.
# cpython
class Watched(Exception):
    def __setattr__(self, name, value):
        print("set", name, value)
        super().__setattr__(name, value)
error = Watched()
print(hasattr(error, "__notes__"), error.add_note("a"), error.add_note("b"), error.__dict__)
for note in (1, None):
    try:
        error.add_note(note)
    except TypeError as problem:
        print(problem)
error.__notes__ = ()
try:
    error.add_note("c")
except TypeError as problem:
    print(problem)
