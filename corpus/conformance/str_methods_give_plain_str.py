# The methods of str give a plain str for an instance of a subclass.
# cpython
class Name(str):
    pass
name = Name("a")
for result in name.strip(), name.lower(), name.replace("x", "y"), "".join([name]), name + "", name * 1:
    print(type(result).__name__)
