# A finalizer that runs while garbage is cleared does not find a freed attribute of a dying class.
import gc
class Late:
    pass
class Arms:
    def __del__(self):
        self.victim.value
        Late.__del__ = lambda late: print(getattr(late.victim, "value", None))
def build():
    victim = type("Victim", (), {"value": [1, 2]})
    victim.late = Late()
    victim.late.victim = victim
    victim.arms = Arms()
    victim.arms.victim = victim
build()
gc.collect()
