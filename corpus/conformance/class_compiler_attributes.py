# The compiler gives a class its first line and the names that it assigns through self.
# cpython
def make(shade, depth):
    class Box:
        seen = shade
        depth = 5
        def get(self):
            return (shade, depth, __class__.__qualname__)
        class Inner:
            name = lambda self: shade
    return Box
Box = make("argument", 1)
print(Box.__firstlineno__, Box.__static_attributes__, list(Box.__dict__), Box.__qualname__)
