# print has written its earlier arguments by the time that a later one fails.
# cpython
class Echo:
    def __init__(self, out):
        self.out = out
    def __repr__(self):
        return self.out
    def __bytes__(self):
        return self.out
try:
    print("written before the failure", Echo(0), "never written")
except Exception as e:
    print(type(e).__name__, e)
