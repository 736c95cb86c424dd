# An access that has run many times still sees each change to the instance, its class and its descriptors.
class Later:
    pass


class Base:
    shared = "base"
    later = Later()

    def method(self):
        return "method"

    @property
    def computed(self):
        return self.own


class Item(Base):
    def __init__(self):
        self.own = 1


class Other:
    shared = computed = later = "other"

    def method(self):
        return "other"


def use(item):
    for turn in range(4):
        try:
            item.own = turn
            seen = item.own, item.shared, item.method(), item.computed, type(item.later).__name__
        except AttributeError as error:
            seen = error, error.name
    print(seen)


def hide(item):
    item.shared, item.method = "own", lambda: "own"


def refuse(self):
    raise AttributeError("refused")


item = Item()
for change in (
    lambda: None,
    lambda: setattr(Base, "shared", "changed"),
    lambda: setattr(Later, "__get__", lambda self, item, owner: 0),
    lambda: hide(Item()),
    lambda: hide(item),
    lambda: delattr(item, "shared"),
    lambda: setattr(Base, "own", property(lambda self: "got", lambda self, value: None)),
    lambda: delattr(Base, "own"),
    lambda: setattr(Base, "__setattr__", lambda self, name, value: print("set", value)),
    lambda: delattr(Base, "__setattr__"),
    lambda: setattr(Base, "__getattribute__", lambda self, name: lambda: name),
    lambda: delattr(Base, "__getattribute__"),
    lambda: vars(item).clear(),
    lambda: setattr(item, "__dict__", {"shared": "replaced"}),
    lambda: setattr(item, "__class__", Other),
    lambda: setattr(Base, "computed", property(refuse)),
):
    change()
    use(item)
    use(Item())
