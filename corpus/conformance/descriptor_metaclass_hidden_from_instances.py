# An instance does not see the attributes of its class's metaclass.
# language: Data model, Invoking Descriptors
class Meta(type):
    spare = "meta spare"
    @property
    def strong(cls):
        return ("meta property", cls.__name__)
    def weak(cls):
        return "meta method"
    def only(cls):
        return cls.__name__
    def __getattr__(cls, name):
        return ("meta fallback", name)
class Parent(metaclass=Meta):
    strong = "class strong"
    weak = "class weak"
class Kid(Parent):
    pass
k = Kid()
print(hasattr(k, "only"), hasattr(k, "spare"), hasattr(k, "absent"), hasattr(k, "__mro__"))
