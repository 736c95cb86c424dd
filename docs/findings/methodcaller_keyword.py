# A methodcaller takes a keyword that is no str, and crashes when it is shown. See gh-155733.
# Fails on CPython 3.14.8 and 3.15.1: python methodcaller_keyword.py
import operator
try:
    obj = operator.methodcaller('?', **{0: None})
    repr(obj)
except Exception:
    pass
