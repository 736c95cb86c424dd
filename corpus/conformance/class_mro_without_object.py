# A class whose MRO leaves object out lacks what object provides.
# cpython
class Meta(type):
    def mro(cls):
        if cls.__name__ == "Bare":
            return [cls]
        return [cls, object]
class Bare(metaclass=Meta):
    __slots__ = ()
class Full(metaclass=Meta):
    __slots__ = ()
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
print(list(Bare.__dict__))
attempt(lambda: Bare())
bare = Full()
bare.__class__ = Bare
attempt(lambda: bare.anything)
attempt(lambda: hasattr(bare, "anything"))
attempt(lambda: setattr(bare, "anything", 1))
attempt(lambda: hash(bare))
attempt(lambda: dir(bare))
attempt(lambda: format(bare))
attempt(lambda: (bare == bare, bare != 1, repr(bare)[:15], str(bare)[:15], isinstance(bare, object)))
