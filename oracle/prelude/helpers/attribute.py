class attribute:
    from builtins import delattr, getattr, setattr

    def __init__(self, owner, name):
        self.place = owner, name

    value = property(
        lambda self: self.getattr(*self.place),
        lambda self, value: self.setattr(*self.place, value),
        lambda self: self.delattr(*self.place),
    )
