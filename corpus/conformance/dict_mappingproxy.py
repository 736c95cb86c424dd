# A mappingproxy passes every reading operation to its mapping.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
class Holder:
    size = 1
Proxy = type(Holder.__dict__)
proxy = Proxy({1: 2})
print(repr(proxy), proxy, len(proxy), proxy[1], 1 in proxy, list(proxy), list(proxy.__reversed__()))
print(proxy.get(1), proxy.get(5, 6), proxy.keys(), proxy.values(), proxy.items(), proxy.copy())
print(proxy == {1: 2}, proxy.__or__({3: 4}), proxy.__ror__(proxy), proxy.__or__({5: 6}.keys()))
print(Holder.__dict__ == Holder.__dict__, Holder.__dict__.__or__({})["size"], hash(Proxy("a")) == hash("a"))
attempt(lambda: Proxy())
attempt(lambda: Proxy(1, 2))
attempt(lambda: Proxy([]))
attempt(lambda: proxy < proxy)
attempt(lambda: hash(proxy))
attempt(lambda: proxy.__or__(None))
attempt(lambda: proxy.__ior__({}))
