# Looking a name up in a type swallows a KeyboardInterrupt from the name's __hash__. See gh-75646.
# Fails on CPython 3.14.8 and 3.15.1: python type_look_up_interrupt.py
import functools
def callback(*args):
    ...
class Spy(str):
    def __hash__(*args):
        if next(turns, 0):
            raised.append(True)
            raise KeyboardInterrupt
        return 0
raised = []
try:
    turns = iter([1])
    obj = functools.partial(callback)
    obj.__setattr__(Spy(), None)
except (Exception, KeyboardInterrupt):
    pass
else:
    assert not raised, 'objfuzz: the KeyboardInterrupt was swallowed'
