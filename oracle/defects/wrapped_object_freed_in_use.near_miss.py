# Something else holds the object that the classmethod lets go of.
class Wrapped:
    def __getattr__(self, name):
        return type(self).__name__ == "Wrapped"
def reinitialise(self, name):
    method.__init__(lambda: None)
    raise AttributeError(name)
wrapped = Wrapped()
method = classmethod(wrapped)
Wrapped.__getattribute__ = reinitialise
print(method.__isabstractmethod__)
