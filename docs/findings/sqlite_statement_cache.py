# execute crashes if the __hash__ of its SQL closes the connection.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python sqlite_statement_cache.py
import sqlite3
class Spy(str):
    def __hash__(*args):
        obj.close()
        return 0
try:
    obj = sqlite3.Connection('note')
    obj.execute(Spy())
except Exception:
    pass
