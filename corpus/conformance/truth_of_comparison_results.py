# A condition, "not not" and "in" each ask once for the truth of a hook's result.
# cpython
class Loud:
    def __init__(self, value):
        self.value = value
    def __bool__(self):
        print("ask", self.value)
        return self.value
    def __lt__(self, other):
        return self
    def __contains__(self, item):
        return self
for a in (Loud(True), Loud(False)):
    print(1 if a < a else 2, not not a, 1 in a)
