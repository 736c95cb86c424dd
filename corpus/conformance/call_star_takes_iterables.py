# Each *argument is iterated, and its items take its place among the positional arguments.
# language: Expressions, Calls
def gather(*args):
    return args
print(gather(*"ab", 1, *{2: 0}, *range(2)))
try:
    print(gather(*1))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
