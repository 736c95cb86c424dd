# A proxy unwraps another proxy that it is compared with or indexed by, but not one that it stores or seeks.
# cpython
import weakref
class Table:
    def __getitem__(self, key):
        print("get", type(key).__name__)
    def __setitem__(self, key, value):
        print("set", type(key).__name__, type(value).__name__)
    def __delitem__(self, key):
        print("del", type(key).__name__)
    def __contains__(self, key):
        print("in", type(key).__name__)
    def __lt__(self, other):
        print("lt", type(other).__name__)
table = Table()
proxy = weakref.proxy(table)
proxy[proxy]
proxy[proxy] = proxy
del proxy[proxy]
proxy in proxy
proxy < proxy
