# The most derived metaclass prepares the namespace, and any callable may stand for one.
# language: Data model, Determining the appropriate metaclass
class Meta(type):
    def __prepare__(name, bases):
        print("prepare", name, bases)
        return {"given": 1}
class Base(metaclass=Meta):
    seen = given
class Derived(Base, metaclass=type):
    pass
print(type(Derived), Base.seen)
def maker(name, bases, names):
    return (name, bases, names["value"])
class Made(1, 2, metaclass=maker):
    value = 3
print(Made)
