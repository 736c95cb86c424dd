# Reading a dialect swallows a KeyboardInterrupt from its attributes. See gh-145966.
# Fails on CPython 3.14.8: python csv_dialect_interrupt.py
import csv
class Spy:
    def __getattribute__(*args):
        raised.append(True)
        raise KeyboardInterrupt
raised = []
try:
    csv.register_dialect(repr(None), Spy())
except (Exception, KeyboardInterrupt):
    pass
else:
    assert not raised, 'objfuzz: the KeyboardInterrupt was swallowed'
