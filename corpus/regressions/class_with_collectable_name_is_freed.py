# A class whose name is an instance of a subclass of str is collected as any other, and that name is not counted.
import gc


class Name(str):
    def __del__(self):
        print("name dies")


class Named:
    pass


gc.collect()
Named.__name__ = Name("Other")
print(gc.collect())
del Named
print(gc.collect())
