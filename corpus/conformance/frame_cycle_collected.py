# A frame that holds its own exception is a cycle, counted with its traceback.
# cpython
import gc
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
def trap(argument):
    try:
        raise ValueError
    except ValueError as error:
        kept = error
gc.collect()
trap(Noisy("argument"))
print("returned")
print(gc.collect())
