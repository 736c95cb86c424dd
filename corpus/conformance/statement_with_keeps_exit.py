# A with statement calls the __exit__ that it found on entry, even if the class has changed.
# language: Compound statements, The with statement
class Guard:
    def __enter__(self):
        pass
    def __exit__(self, *details):
        print("original")
with Guard():
    Guard.__exit__ = lambda self, *details: print("replaced")
