# A class that is refused for a surrogate in its name is safe for its metaclass's finalizer to use.
class Meta(type):
    def __del__(cls):
        try:
            del cls.absent
        except AttributeError:
            print("absent")
try:
    Meta("\udc00", (), {})
except UnicodeEncodeError:
    print("refused")
