# An object whose __iter__ raises AttributeError when it is bound is iterated through __getitem__.
class Table(dict):
    __iter__ = property()
try:
    print(next(iter(Table({0: "first"}))))
except Exception as error:
    print(type(error).__name__)
