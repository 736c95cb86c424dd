class Name(str):
    def __hash__(self):
        return hash("x")

    def __eq__(self, other):
        if armed:
            Child.__bases__ = (Base,)
        return False


armed = False
Base = type("Base", (), {Name("y"): 1})


class Child(Base):
    pass


child = Child()
armed = True
print(hasattr(super(Child, child), "x"))
armed = False
