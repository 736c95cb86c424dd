# Making a Cursor of an uninitialised Connection reads through NULL.
# Fails on CPython 3.14.8: python sqlite_cursor.py
import sqlite3
try:
    sqlite3.Cursor(sqlite3.Connection.__new__(sqlite3.Connection))
except Exception:
    pass
