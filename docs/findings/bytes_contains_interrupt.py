# The in operator of bytes and bytearray swallows a KeyboardInterrupt from __index__.
# Fails on CPython 3.14.8 and 3.15.1: python bytes_contains_interrupt.py
class Spy(bytes):
    def __index__(*args):
        raised.append(True)
        raise KeyboardInterrupt
raised = []
try:
    obj = bytearray()
    Spy() in obj
except (Exception, KeyboardInterrupt):
    pass
else:
    assert not raised, 'objfuzz: the KeyboardInterrupt was swallowed'
