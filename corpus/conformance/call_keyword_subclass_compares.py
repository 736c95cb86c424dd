# A keyword of a subclass of str is matched to parameters by its __eq__.
# cpython
class Loose(str):
    __hash__ = str.__hash__
    def __eq__(self, other):
        print("compared with", other)
        return other == "second"
def pair(first=0, second=0):
    return first, second
print(pair(**{Loose("other"): 1}))
