# Something else holds the field that the repr of filename deletes.
class First:
    def __repr__(self):
        del error.filename2
        return "first"
class Second:
    def __repr__(self):
        return "second"
second = Second()
error = OSError(None, None, First(), None, second)
print(str(error))
