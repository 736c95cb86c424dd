# A buffered stream crashes if a hook calls __init__, which replaces the raw stream and lock that are in use.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python buffered_second_init.py
import contextlib, io, itertools
class Spy:
    @property
    def closed(*args):
        if next(turns, 0):
            obj.__init__(itertools.cycle([(None, io.StringIO())]).__next__()[1])
    def readable(*args):
        return True
try:
    turns = iter([0, 0, 0, 1])
    obj = io.BufferedReader(io.BufferedReader(Spy()))
    with contextlib.suppress(Exception):
        obj.readinto(bytearray(1))
    obj.read1()
except Exception:
    pass
