# Making a Row of an uninitialised Cursor reads through NULL. See gh-156555.
# Fails on CPython 3.14.8 and 3.15.1: python sqlite_row.py
import sqlite3
try:
    sqlite3.Row(sqlite3.Cursor.__new__(sqlite3.Cursor), ())
except Exception:
    pass
