# An operator method is bound through its __get__, so a static method gets no self.
# language: Data model, Special method lookup
class Odd:
    __add__ = staticmethod(lambda *args: args)
    __neg__ = classmethod(lambda cls: cls.__name__)
print(Odd() + 1, -Odd())
