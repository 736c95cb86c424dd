# datetime.astimezone takes whatever a subclass's __new__ returns for a datetime.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python datetime_astimezone.py
import datetime
class Spy(datetime.datetime):
    def __new__(self, *args):
        if next(turns, 0):
            return object()
        return datetime.datetime.__new__(self, *args)
try:
    turns = iter([0, 1])
    obj = Spy(1, 1, 2)
    obj.astimezone()
except Exception:
    pass
