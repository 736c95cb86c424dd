# __set_name__ is called for the attributes that the class had before the first such call.
# cpython
class Fails:
    def __set_name__(self, owner, name):
        raise KeyError(name)
class Adds:
    def __set_name__(self, owner, name):
        print(name)
        owner.late = Fails()
        del owner.second
class Tells:
    def __set_name__(self, owner, name):
        print(name, hasattr(owner, name))
class Fine:
    first = Adds()
    second = Tells()
