# An operator on a dead proxy raises ReferenceError.
# cpython
import weakref
class Number:
    pass
proxy = weakref.proxy(Number())
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: proxy + 1)
attempt(lambda: 1 - proxy)
attempt(lambda: ~proxy)
attempt(lambda: pow(2, 3, proxy))
