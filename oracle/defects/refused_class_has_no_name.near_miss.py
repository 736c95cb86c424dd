# A class that is refused for a NUL in its name still has a name.
class Meta(type):
    def __del__(cls):
        try:
            del cls.absent
        except AttributeError:
            print("absent")
try:
    Meta("a\0", (), {})
except ValueError:
    print("refused")
