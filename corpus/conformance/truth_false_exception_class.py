# Raising and catching an exception never asks for the truth of its class.
# cpython
class Empty(type):
    def __len__(cls):
        print("metaclass len")
        return 0
class Quiet(Exception, metaclass=Empty):
    pass
try:
    raise Quiet("still caught")
except Quiet as error:
    print(error)
