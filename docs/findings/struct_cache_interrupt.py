# The cache of formats swallows a KeyboardInterrupt from a format's __hash__.
# Fails on CPython 3.14.8 and 3.15.1: python struct_cache_interrupt.py
import struct
class Spy(str):
    def __hash__(*args):
        if next(turns, 0):
            raised.append(True)
            raise KeyboardInterrupt
        return 0
raised = []
try:
    turns = iter([0, 1])
    struct.unpack(Spy('2i'), b'abcdefgh')
except (Exception, KeyboardInterrupt):
    pass
else:
    assert not raised, 'objfuzz: the KeyboardInterrupt was swallowed'
