# isinstance gives the truth of what __instancecheck__ returns.
# language: Data model, Customizing instance and subclass checks
class Denier:
    def __bool__(self):
        print("Denier tested")
        return False
    def __get__(self, obj, owner):
        return "descriptor ran"
    def method(self):
        return "method bound"
class Lenient(type):
    def __instancecheck__(cls, obj):
        return obj
class Anything(metaclass=Lenient):
    pass
print(isinstance([0], Anything), isinstance("", Anything), isinstance(Denier(), Anything))
