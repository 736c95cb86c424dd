# Replacing or pickling an AST node raises SystemError if its class defines a __dict__ that is no dict.
# Fails on CPython 3.14.8 and 3.15.1: python ast_dict.py
import ast
class Spy(ast.Break):
    def __dict__(*args):
        ...
try:
    obj = Spy()
    obj.__replace__()
except SystemError:
    raise
except Exception:
    pass
