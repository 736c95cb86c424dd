# A true result of __exit__ suppresses the exception, and is not tested when there is none.
# language: Compound statements, The with statement
class Yes:
    def __bool__(self):
        print("tested")
        return True
class Quiet:
    def __enter__(self):
        pass
    def __exit__(self, *details):
        return Yes()
with Quiet():
    print("no error")
with Quiet():
    raise KeyError
print("after")
