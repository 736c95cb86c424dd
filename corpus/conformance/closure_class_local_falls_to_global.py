# A name that a class body binds is, until then, looked up among the globals.
# language: Execution model, Resolution of names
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
def shadow():
    shade = "local"
    class Box:
        shade = shade
    return Box.shade
print(shadow())
