# The result of date.isocalendar hashes to 0, unlike the tuple that it equals.
# Fails on CPython 3.14.8 and 3.15.1: python isocalendar_hash.py
import copy, datetime
def equal_objects_hash_alike(one, other):
    if one.__eq__(other) is True and (other == one) is True:
        assert hash(one) == hash(other), 'equal objects hash differently'
try:
    obj = datetime.date(1, 1, 1)
    obj2 = obj.isocalendar()
    equal_objects_hash_alike(obj2, copy.copy(obj2))
except AssertionError:
    raise
except Exception:
    pass
