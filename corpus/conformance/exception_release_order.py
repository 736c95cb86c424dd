# An exception releases its own fields, then its dict, args, cause and context.
# cpython
class Noisy(Exception):
    def __del__(self):
        print("dies", self.args[0])
for row in ((AttributeError, ("name", "obj")), (OSError, ("filename2", "filename", "strerror", "errno")),
            (ImportError, ("path", "name_from", "name", "msg")),
            (SyntaxError, ("text", "end_offset", "offset", "lineno", "filename", "msg"))):
    error = row[0]()
    for name in ("__context__", "__cause__", "extra"):
        setattr(error, name, Noisy(name))
    error.args = [Noisy("args")]
    for name in row[1]:
        setattr(error, name, Noisy(name))
    del error
