# Dict equality compares two values only if their keys match and they are not identical.
# cpython
class Loud:
    def __eq__(self, other):
        print("value compared")
        return True
v = Loud()
print({1: v} == {1: v}, {1: v} == {2: Loud()})
print({1: v} == {1: Loud()})
