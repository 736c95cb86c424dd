# An assignment to an item evaluates the value, then the object, then the subscript.
# language: Expressions, Evaluation order
class Probe:
    def __getitem__(self, key):
        return key
    def __setitem__(self, key, value):
        print("set", key, value)
    def __delitem__(self, key):
        print("del", key)
    def __len__(self):
        print("len is never consulted")
        return 3
def traced(tag, value):
    print("evaluate", tag)
    return value
p = Probe()
traced("object", p)[traced("start", 1):traced("stop", -1)] = traced("value", "v")
