# ParamSpecArgs and ParamSpecKwargs do not clear their weak references when they are freed. See gh-157621.
# Fails on CPython 3.14.8: python paramspec_weakref.py
import typing, weakref
try:
    obj = weakref.proxy(typing.ParamSpecArgs(None))
except Exception:
    pass
