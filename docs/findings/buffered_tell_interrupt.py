# Making a buffered stream swallows a KeyboardInterrupt from the raw stream's tell.
# Fails on CPython 3.14.8 and 3.15.1: python buffered_tell_interrupt.py
import io
class Spy:
    def tell(*args):
        raised.append(True)
        raise KeyboardInterrupt
    def readable(*args):
        return True
raised = []
try:
    io.BufferedReader(Spy)
except (Exception, KeyboardInterrupt):
    pass
else:
    assert not raised, 'objfuzz: the KeyboardInterrupt was swallowed'
