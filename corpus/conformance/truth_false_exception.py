# An exception that is false is caught like any other.
# language: Compound statements, except clause
class Quiet(Exception):
    def __bool__(self):
        return False
try:
    raise Quiet("still caught")
except Quiet as e:
    print(type(e).__name__, e.args, bool(e))
