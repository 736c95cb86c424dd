# SystemExit's code is the arguments of that very __init__, even if a finalizer runs another meanwhile.
class Restarter:
    def __del__(self):
        error.__init__("inner", 2)
error = SystemExit(Restarter())
error.code = None
error.__init__("outer", 1)
print(error.code, error.args)
