# A new class inherits a number slot from any ancestor, even one that its own base lacks.
class Mixin:
    pass
class Text(str, Mixin):
    pass
Mixin.__rmul__ = None
class Derived(Text):
    pass
for kind in Text, Derived:
    try:
        kind() * None
    except TypeError as error:
        print(error)
