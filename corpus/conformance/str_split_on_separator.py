# split with a separator keeps empty pieces, and refuses an empty separator.
# language: Built-in Types, String Methods
print("a,,b,".split(","), "".split(","), "a--b--c".split(sep="--", maxsplit=1))
try:
    print("a".split(""))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
