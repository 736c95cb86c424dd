# row_factory and text_factory read through NULL on an uninitialised Connection or Cursor. See gh-152954.
# Fails on CPython 3.14.8 and 3.15.1: python sqlite_factories.py
import sqlite3
try:
    obj = sqlite3.Connection.__new__(sqlite3.Connection)
    obj.text_factory
except Exception:
    pass
