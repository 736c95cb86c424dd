# When all keys have one type, a __lt__ that declines is asked again before the reflected method.
# cpython
class Shy:
    def __eq__(self, other):
        print("eq")
        return False
    def __lt__(self, other):
        print("lt")
        return NotImplemented
    def __gt__(self, other):
        print("gt")
        return []
class Other(Shy):
    pass
for items in (
    [Shy(), Shy()],
    [Shy(), Other()],
    [(Shy(),), (Shy(),)],
    [(1, Shy()), (1, Shy())],
    [((Shy(),),), ((Shy(),),)],
    [(Shy(),), (Shy(),), ()],
    [(1, 2), (1,)],
):
    print("sort")
    items.sort()
