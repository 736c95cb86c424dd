# XMLParser.feed crashes if it is called again while it reports an event.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python xmlparser_feed.py
import _elementtree
class Spy:
    def append(*args):
        obj.feed(b'<a/>')
try:
    obj = _elementtree.XMLParser()
    obj._setevents(Spy)
    obj.feed(b'<a/>')
except Exception:
    pass
