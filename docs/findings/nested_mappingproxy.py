# An operator on a long chain of mappingproxy objects overflows the C stack.
# Fails on CPython 3.14.8 and 3.15.1: python nested_mappingproxy.py
import _types
try:
    obj = 'a,b'
    for obj2 in range(400_000):
        obj = _types.MappingProxyType(obj)
    obj | None
except Exception:
    pass
