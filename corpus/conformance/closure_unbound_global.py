# Deleting a global that is not bound is a NameError.
# language: Execution model, Resolution of names
def attempt(action):
    try:
        print(action())
    except NameError as e:
        print(type(e).__name__, "##", repr(str(e)), getattr(e, "name", None))
def missing():
    global nowhere
    del nowhere
attempt(missing)
