# The name that an except clause binds is deleted when the clause ends.
# language: Compound statements, except clause
try:
    raise ValueError
except ValueError as caught:
    pass
try:
    caught
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
