# A local variable has the slot of a comprehension's variable of the same name, which decides when it dies.
class Named:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("del", self.name)


def captured_by_comprehension():
    x, y = Named("x"), Named("y")
    [lambda: x for x in range(2)]
    z = Named("z")


def captured_by_function():
    x, y = Named("x"), Named("y")
    [x for x in range(2)]
    z = Named("z")
    callable(lambda: x)


def bound_later():
    y = Named("y")
    [x for x in range(2)]
    z = Named("z")
    x = Named("x")


def parameter(x):
    y = Named("y")
    [lambda: x for x in range(2)]
    z = Named("z")


def captured_by_later_comprehension():
    x, y = Named("x"), Named("y")
    [x for x in range(2)]
    z = Named("z")
    [[lambda: x for x in range(2)] for x in range(2)]
    w = Named("w")


captured_by_comprehension()
captured_by_function()
bound_later()
parameter(Named("x"))
captured_by_later_comprehension()
