# replace works from the left without overlap, and an empty pattern matches between characters.
# language: Built-in Types, String Methods
print("aaaa".replace("aa", "b"), "aaa".replace("a", "b", count=2), "ab".replace("", "-"), "ab".replace("x", "y"))
