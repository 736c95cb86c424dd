# vars returns the object's own __dict__, and raises TypeError if it has none.
# language: Built-in Functions, vars
class Record:
    pass
record = Record()
vars(record)["field"] = 1
print(record.field, vars(record) is record.__dict__)
try:
    print(vars(1))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
