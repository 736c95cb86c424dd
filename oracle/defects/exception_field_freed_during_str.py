# str of an OSError keeps filename2 alive, even if the repr of filename deletes it.
class First:
    def __repr__(self):
        del error.filename2
        return "first"
class Second:
    def __repr__(self):
        return "second"
error = OSError(None, None, First(), None, Second())
print(str(error))
