# A private name in a class body is stored under its mangled form.
# language: Expressions, Private name mangling
class Box:
    def hide(self):
        self.__secret = 1
        self.__open__ = 2
b = Box()
b.hide()
print(b._Box__secret, b.__open__, hasattr(b, "__secret"), "##", b.__dict__)
