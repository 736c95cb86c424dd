# A number in third place is BlockingIOError's characters_written, which is otherwise unset.
# cpython
error = OSError(11, "busy", 7)
print(error.characters_written, error.filename, error.args, BlockingIOError(1, "", "f").filename)
error.characters_written = True
print(error.characters_written)
del error.characters_written
print(hasattr(error, "characters_written"))
try:
    del error.characters_written
except AttributeError as problem:
    print(problem)
for count in (1.5, 99999999999999999999):
    try:
        BlockingIOError(1, "", count)
    except Exception as problem:
        print(repr(problem))
