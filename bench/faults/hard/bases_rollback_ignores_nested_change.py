class Meta(type):
    def mro(cls):
        if steps:
            steps.pop()
            Parent.__bases__ = (Root, object)
            raise ValueError
        return type.mro(cls)


steps = []
Root = type("Root", (), {})
Parent = type("Parent", (Root,), {})
Child = Meta("Child", (Parent,), {})
before = Parent.__mro__
steps.append(1)
try:
    Parent.__bases__ = (Root,)
except ValueError:
    print(Parent.__mro__ is before)
