# find gives -1 for a missing substring, where index raises ValueError.
# language: Built-in Types, String Methods
print("abab".find("b"), "abab".rfind("b"), "abab".find("a", 1), "abab".rindex("a", 0, 2), "a".find("z"))
try:
    print("a".index("z"))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
