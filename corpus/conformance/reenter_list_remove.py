# remove works on what the list has become after each __eq__.
# cpython
class Meddler:
    def __init__(self, action, answer):
        self.action = action
        self.answer = answer
    def __eq__(self, other):
        self.action()
        return self.answer
    def __repr__(self):
        return "meddler"
def wipe():
    row.clear()
def shift():
    row.insert(0, "front")
row = [Meddler(shift, True), "goal"]
row.remove("goal")
print(row)
row = ["first", Meddler(wipe, True)]
print(row.remove("goal"), row)
row = [Meddler(wipe, False), "goal"]
try:
    row.remove("goal")
except Exception as e:
    print(type(e).__name__, e)
