# execute crashes if the __len__ of its parameters closes the connection. See gh-143380.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python sqlite_parameters.py
import sqlite3
class Spy(list):
    def __len__(*args):
        obj.close()
        return 0
try:
    obj = sqlite3.Connection(b'')
    obj.execute('select 1', Spy())
except Exception:
    pass
