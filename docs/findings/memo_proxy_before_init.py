# The memo proxies of Pickler and Unpickler can be made by __new__, and then read through NULL.
# Fails on CPython 3.14.8 and 3.15.1: python memo_proxy_before_init.py
import io, pickle
try:
    obj = pickle.Unpickler(io.StringIO()).memo
    obj = obj.__new__(type(obj))
    obj.clear()
except Exception:
    pass
