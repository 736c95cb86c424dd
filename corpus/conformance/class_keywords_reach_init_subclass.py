# The keywords of a class statement, other than metaclass, are passed to __init_subclass__.
# language: Data model, Customizing class creation
class Plugin:
    def __init_subclass__(cls, **keywords):
        print(cls.__name__, keywords)
class Reader(Plugin, metaclass=type, kind="csv"):
    pass
type("Writer", (Plugin,), {}, kind="json")
