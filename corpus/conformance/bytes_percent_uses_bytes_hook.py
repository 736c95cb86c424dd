# In a bytes format, %b and %s take bytes or __bytes__ but no str.
# language: Built-in Types, printf-style Bytes Formatting
class Packet:
    def __bytes__(self):
        return b"data"
print(b"%b %5s %a %d %c" % (Packet(), b"x", "\xe9", 3, 65))
try:
    print(b"%s" % "text")
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
