# A **argument may be any object with keys and __getitem__.
# language: Expressions, Calls
class Settings:
    def keys(self):
        return ["b", "a"]
    def __getitem__(self, key):
        return key * 2
def gather(**keywords):
    return keywords
print(gather(**Settings()))
try:
    print(gather(**[("a", 1)]))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
