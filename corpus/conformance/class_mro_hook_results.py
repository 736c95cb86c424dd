# What an `mro` hook returns must be classes whose layout the class has.
# cpython
class Extra:
    value = "extra"
    def __len__(self):
        return 4
def make(hook):
    return type("Meta", (type,), {"mro": hook})("A", (), {})
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: make(lambda cls: []))
attempt(lambda: make(lambda cls: 1))
attempt(lambda: make(lambda cls: [cls, 1]))
attempt(lambda: make(lambda cls: [cls, int, object]))
attempt(lambda: make(lambda cls: [object]))
attempt(lambda: make(lambda cls: cls()))
attempt(lambda: make(lambda cls: object.__new__(cls)))
made = make(lambda cls: (cls, Extra, object))
print(made.value, len(made()), issubclass(made, Extra), made.__bases__)
Extra.value = "changed"
print(made.value)
