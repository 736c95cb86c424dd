# A failure in __set_name__ gets a note, and a failure to add the note replaces it.
# cpython
class Named:
    def __set_name__(self, owner, name):
        raise error
for notes in ([], 5):
    error = KeyError(1)
    error.__notes__ = notes
    try:
        type("Owner", (), {"field": Named()})
    except Exception as caught:
        print(repr(caught), repr(caught.__context__), notes)
