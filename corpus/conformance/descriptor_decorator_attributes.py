# staticmethod and classmethod expose their callable and copy four of its attributes.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
def function():
    "documented"
for kind in [staticmethod, classmethod]:
    wrapper = kind(function)
    print(wrapper.__dict__, wrapper.__func__ is function, wrapper.__wrapped__ is function)
    print(kind.__new__(kind), kind(len))
    attempt(lambda: kind())
    attempt(lambda: setattr(wrapper, "__func__", 1))
    attempt(lambda: setattr(wrapper, "__dict__", 1))
    attempt(lambda: delattr(wrapper, "__dict__"))
    attempt(lambda: delattr(wrapper, "__annotate__"))
    wrapper.__annotations__ = 5
    print(wrapper.__annotations__)
