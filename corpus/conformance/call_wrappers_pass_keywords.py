# Static methods, class methods and callable proxies pass keywords on.
# language: Expressions, Calls
import weakref
def echo(*args, **keywords):
    return len(args), keywords
class Holder:
    static = staticmethod(echo)
    shared = classmethod(echo)
print(Holder.static(a=1), Holder().shared(b=2), staticmethod(echo)(c=3), weakref.proxy(echo)(d=4))
