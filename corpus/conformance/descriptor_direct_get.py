# __get__ of a function or a class method can be called directly, with an instance, an owner or both.
# cpython
def whoami(first):
    return first
print(whoami.__get__(5)(), whoami.__get__(None, int) is whoami, whoami.__get__("s"))
print(staticmethod(whoami)(2), callable(classmethod(whoami)), classmethod(whoami).__get__(1.5)())
try:
    whoami.__get__(None, None)
except Exception as e:
    print(type(e).__name__, e)
