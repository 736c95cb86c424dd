# A resurrected cycle that dies again is not finalized again.
# cpython
import gc
class Member:
    def __del__(self):
        calls.append(None)
        if self.tag == "hero":
            saved.append(self)
class Witness:
    def __del__(self):
        print("witness freed")
def pair(first, second):
    a = Member()
    a.peer = Member()
    a.peer.peer = a
    a.tag = first
    a.peer.tag = second
    return a
calls = []
saved = []
pair("hero", "friend")
gc.collect()
hero = saved.pop()
gc.collect()
hero.extra = Witness()
print("still usable", hero.peer.tag)
del hero
gc.collect()
print(len(calls), saved)
