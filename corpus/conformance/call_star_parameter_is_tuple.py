# Extra positional arguments arrive as a tuple, which may be empty.
# language: Expressions, Calls
def gather(first, *rest):
    return first, rest
print(gather(1), gather(1, 2, 3), gather(*[1, 2]))
