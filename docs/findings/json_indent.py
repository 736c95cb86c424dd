# The C encoder of json raises SystemError for an indent that is no str.
# Fails on CPython 3.14.8 and 3.15.1: python json_indent.py
import _json
try:
    obj = _json.make_encoder(None, None, None, (), 'é', '_py___rmatmul__', None, None, None)
    obj(None, 1)
except SystemError:
    raise
except Exception:
    pass
