# An instance of a built-in's subclass is finalized with its last reference.
# cpython
def show_value(self):
    print("value", self)
type("Row", (list,), {"__del__": show_value})([1, 2])
type("Table", (dict,), {"__del__": show_value})({1: 2})
type("Pair", (tuple,), {"__del__": show_value})("ab")
type("Count", (int,), {"__del__": show_value, "__slots__": ()})(18446744073709551616)
type("Word", (str,), {"__del__": show_value})("text")
type("Fault", (ValueError,), {"__del__": show_value})("never raised")
