# A reversed iterator ends quietly at IndexError, and is exhausted by any other error too.
# cpython
import operator
class Faulty:
    def __init__(self, error):
        self.error = error
    def __len__(self):
        return 3
    def __getitem__(self, index):
        raise self.error
print(list(reversed(Faulty(IndexError))))
cursor = reversed(Faulty(KeyError))
print(operator.length_hint(cursor))
try:
    print(next(cursor))
except Exception as error:
    print(type(error).__name__, error)
print(operator.length_hint(cursor), list(cursor))
