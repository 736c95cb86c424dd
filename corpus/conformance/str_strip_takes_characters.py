# The argument of strip is a set of characters, not a prefix.
# language: Built-in Types, String Methods
print(["xyaxy".strip("yx"), " \ta\n".strip(), "aab".lstrip("a"), " a ".rstrip(None)])
