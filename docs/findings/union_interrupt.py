# Making a Union swallows a KeyboardInterrupt from a member's __hash__.
# Fails on CPython 3.14.8 and 3.15.1: python union_interrupt.py
class Spy(type):
    def __hash__(*args):
        raised.append(True)
        raise KeyboardInterrupt
raised = []
try:
    obj = Spy('a', (), {})
    obj | None
except (Exception, KeyboardInterrupt):
    pass
else:
    assert not raised, 'objfuzz: the KeyboardInterrupt was swallowed'
