# A method compares and hashes by its function and the identity of its object.
# cpython
class Owner:
    def act(self):
        "Acts."
    def __eq__(self, other):
        return True
    def __repr__(self):
        return "owner"
owner = Owner()
Owner.act.extra = 1
method = owner.act
print(method, method.__doc__, method.__name__, method.extra, method.__func__ is Owner.act, method.__self__)
print(method == owner.act, method != Owner().act, method == 1, hash(method) == hash(owner.act))
