# A with statement finds __exit__ on the type before it calls __enter__.
# language: Compound statements, The with statement
class Half:
    def __enter__(self):
        print("entered")
half = Half()
half.__exit__ = print
def use():
    with half:
        print("body")
try:
    print(use())
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
