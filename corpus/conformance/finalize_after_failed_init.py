# An object whose __init__ fails is finalized all the same.
# cpython
class Unbuilt:
    __init__ = None
    def __del__(self):
        print("drop an object whose __init__ failed")
try:
    Unbuilt()
except Exception as e:
    print(type(e).__name__, e)
