# deserialize raises SystemError for an unknown name.
# Fails on CPython 3.14.8 and 3.15.1: python sqlite_deserialize.py
import sqlite3
try:
    obj = sqlite3.Connection(b'\xc3\xa9')
    obj.deserialize('i', name='http://a/b?c=d')
except SystemError:
    raise
except Exception:
    pass
