# The keys of the first ** in a call are not checked against each other for duplicates.
# cpython
class Key:
    def __hash__(self):
        return 1
    def __eq__(self, other):
        print("compared")
keywords = {0: 0, Key(): 1, Key(): 2}
del keywords[0]
try:
    print(print(**keywords))
except Exception as error:
    print(type(error).__name__, error)
