# A NameError from a failed look-up holds the name.
# cpython
try:
    undefined
except NameError as caught:
    print(caught.name, NameError("x").name)
