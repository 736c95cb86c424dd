# Reading __isabstractmethod__ of a staticmethod that wraps itself raises RecursionError.
loop = staticmethod(lambda: None)
loop.__init__(loop)
try:
    loop.__isabstractmethod__
except RecursionError:
    print("refused")
