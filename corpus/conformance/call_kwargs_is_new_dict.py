# The **kwargs parameter is a new dict in the order of the call.
# language: Expressions, Calls
def gather(**keywords):
    keywords["added"] = 0
    return keywords
given = {"b": 1, "a": 2}
print(gather(**given, c=3), given, gather())
