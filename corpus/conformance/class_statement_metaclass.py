# The most derived metaclass prepares the namespace, even if a less derived one is named.
# language: Data model, Determining the appropriate metaclass
class Meta(type):
    def __prepare__(name, bases):
        print("prepare", name, len(bases))
        return {"given": 1}
class Base(metaclass=Meta):
    seen = given
class Derived(Base, metaclass=type):
    pass
print(type(Derived) is Meta, Base.seen)
