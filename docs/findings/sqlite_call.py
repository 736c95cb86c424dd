# execute takes whatever a Connection's overridden __call__ returns for a statement.
# Fails on CPython 3.14.8 and 3.15.1: python sqlite_call.py
import sqlite3
class Spy(sqlite3.Connection):
    def __call__(*args):
        return 0
class Spy2(str):
    ...
try:
    obj = Spy('note')
    obj.execute(Spy2())
except Exception:
    pass
