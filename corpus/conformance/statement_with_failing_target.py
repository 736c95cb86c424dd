# An error in assigning the target of a with statement is passed to __exit__.
# language: Compound statements, The with statement
class Single:
    def __enter__(self):
        return [1]
    def __exit__(self, kind, error, traceback):
        print(kind.__name__)
        return True
with Single() as (a, b):
    print("body")
