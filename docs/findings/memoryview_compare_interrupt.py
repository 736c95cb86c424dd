# Comparing a memoryview swallows a KeyboardInterrupt from the other operand's __buffer__.
# Fails on CPython 3.14.8 and 3.15.1: python memoryview_compare_interrupt.py
class Spy:
    def __buffer__(*args):
        raised.append(True)
        raise KeyboardInterrupt
raised = []
try:
    obj = memoryview(b'N.')
    obj != Spy()
except (Exception, KeyboardInterrupt):
    pass
else:
    assert not raised, 'objfuzz: the KeyboardInterrupt was swallowed'
