# What a classmethod wraps stays alive during a look-up on it, even if a hook initialises the classmethod anew.
class Wrapped:
    def __getattr__(self, name):
        return type(self).__name__ == "Wrapped"
def reinitialise(self, name):
    method.__init__(lambda: None)
    raise AttributeError(name)
method = classmethod(Wrapped())
Wrapped.__getattribute__ = reinitialise
print(method.__isabstractmethod__)
