# A proxy passes operators on to its referent, on either side.
# language: weakref, proxy
import weakref
class Number:
    def __add__(self, other):
        return "add"
    def __rpow__(self, base, modulus=None):
        return "rpow"
    def __neg__(self):
        return "neg"
    def __imul__(self, other):
        return "imul"
number = Number()
proxy = weakref.proxy(number)
print(proxy + 1, 2 ** proxy, -proxy)
proxy *= 2
print(proxy)
