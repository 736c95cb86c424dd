class Name(str):
    def __hash__(self):
        return hash("x")

    def __eq__(self, other):
        owner.__dict__ = {}
        return False


class Owner:
    pass


owner = Owner()
owner.__dict__ = {Name("y"): 1}
print(hasattr(owner, "x"))
