# A field with a key looks its value up in the mapping on the right.
# language: Built-in Types, printf-style String Formatting
class Names:
    def __getitem__(self, key):
        return key.upper()
print("%(a)s and %(b c)5s" % Names())
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: "%(a)s" % {})
attempt(lambda: "%(a)s" % (1,))
