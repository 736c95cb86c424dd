# A with statement binds what __enter__ returns, and calls __exit__ with three Nones.
# language: Compound statements, The with statement
class Resource:
    def __enter__(self):
        return "entered"
    def __exit__(self, *details):
        print("exit", details)
with Resource() as value:
    print(value)
