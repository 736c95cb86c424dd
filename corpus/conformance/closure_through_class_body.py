# A class body sees its own names and then the enclosing function's, but its methods skip the class.
# language: Execution model, Resolution of names
shade = "global"
def make(shade, depth):
    class Box:
        seen = shade
        depth = 5
        def get(self):
            return (shade, depth, __class__.__name__)
        class Inner:
            name = lambda self: shade
    return Box
Box = make("argument", 1)
print(Box.seen, Box.depth, Box().get(), Box.Inner().name(), "##", getattr(Box.Inner.name, "__qualname__", None))
