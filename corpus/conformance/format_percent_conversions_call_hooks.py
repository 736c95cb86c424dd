# The conversions %s, %r and %a use str, repr and ascii.
# language: Built-in Types, printf-style String Formatting
class Word:
    def __str__(self):
        return "str"
    def __repr__(self):
        return "r\xe9pr"
print(ascii("%s %r %a %.2s" % (Word(), Word(), Word(), Word())))
