# ZoneInfo uses a freed entry of its cache if a key's __eq__ clears the cache. See gh-142782.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python zoneinfo_cache.py
import zoneinfo
class Spy:
    def __eq__(*args):
        obj.clear_cache()
try:
    obj = zoneinfo.ZoneInfo('UTC')
    obj.clear_cache(only_keys=[Spy()])
except Exception:
    pass
