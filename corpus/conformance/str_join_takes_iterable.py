# join takes any iterable, but only of strs.
# language: Built-in Types, String Methods
print("-".join("abc"), repr("-".join([])), ", ".join({"a": 1, "b": 2}))
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: "-".join(["a", 1]))
attempt(lambda: "-".join(1))
