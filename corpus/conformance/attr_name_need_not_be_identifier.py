# Any str can name an attribute.
# language: Built-in Functions, setattr
class Box:
    def hide(self):
        self.__secret = 1
        self.__open__ = 2
b = Box()
setattr(b, "", 1)
setattr(b, "two words\x00", 2)
print(getattr(b, ""), getattr(b, "two words\x00"), hasattr(b, "two words"))
