# Class creation takes `__qualname__` and the cells out of the namespace, and checks their types.
# cpython
import types
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
cell = types.CellType()
made = type("A", (), {"__qualname__": "x.y", "__classcell__": cell, "__doc__": 5})
print(made, made.__name__, made.__doc__, cell.cell_contents is made, list(made.__dict__))
attempt(lambda: type("A", (), {"__qualname__": 1}))
attempt(lambda: type("A", (), {"__classcell__": 1}))
attempt(lambda: type("A", (), {"__classdictcell__": None}))
attempt(lambda: type("A", (), {"__doc__": "\ud800"}))
