# The digest of a SHAKE raises SystemError for a negative length. See gh-135759.
# Fails on CPython 3.14.8: python shake_digest.py
import hashlib
try:
    obj = hashlib.shake_256()
    obj.digest(-1)
except SystemError:
    raise
except Exception:
    pass
