# The callable, the positional arguments and the keyword values are evaluated from left to right.
# language: Expressions, Evaluation order
def note(value):
    print("evaluate", value)
    return value
def choose():
    print("callable")
    return lambda *args, **keywords: (args, keywords)
print(choose()(note(1), *note([2]), b=note(3), **note({"a": 4})))
