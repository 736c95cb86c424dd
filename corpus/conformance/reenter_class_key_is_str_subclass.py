# A key of a str subclass in a class's dict serves look-ups and special methods through its own `__eq__`.
# cpython
class Key(str):
    def __hash__(self):
        return str.__hash__(self)
    def __eq__(self, other):
        print("eq", other)
        if other == "fails":
            raise KeyError
        return str.__eq__(self, other)
made = type("A", (), {Key("value"): 1, Key("fails"): 2, Key("__bool__"): lambda self: False})
print(made.value, made.value, bool(made()), hasattr(made, "fails"))
made.value = 3
print(made().value)
