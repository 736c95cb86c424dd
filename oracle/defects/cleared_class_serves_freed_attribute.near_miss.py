# The attribute was never looked up before the class was cleared, so no cache has it.
import gc
class Late:
    pass
class Arms:
    def __del__(self):
        Late.__del__ = lambda late: print(getattr(late.victim, "value", None))
def build():
    victim = type("Victim", (), {"value": [1, 2]})
    victim.late = Late()
    victim.late.victim = victim
    victim.arms = Arms()
    victim.arms.victim = victim
build()
gc.collect()
