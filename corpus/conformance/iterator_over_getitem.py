# Without __iter__, items are asked for from 0 until IndexError or StopIteration.
# language: Built-in Functions, iter
class Counting:
    def __init__(self, ending):
        self.ending = ending
    def __getitem__(self, index):
        if index == 2:
            raise self.ending
        return index
for ending in (IndexError, StopIteration):
    cursor = iter(Counting(ending))
    print(list(cursor), list(cursor), 1 in Counting(ending), 5 in Counting(ending))
try:
    list(Counting(KeyError))
except KeyError:
    print("passed on")
