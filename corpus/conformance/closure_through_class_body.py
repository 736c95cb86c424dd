# A class body sees its own names, then the enclosing function's; its methods skip the class.
# language: 4.2.2 Resolution of names
shade = "global"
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
print(Box.seen, Box.depth, Box().get(), Box.Inner().name(), Box.Inner.name.__qualname__)
def shadow():
    shade = "local"
    class Box:
        shade = shade
    return Box.shade
print(shadow(), Box.__firstlineno__, Box.__static_attributes__, list(Box.__dict__))
