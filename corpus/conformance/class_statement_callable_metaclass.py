# A metaclass that is no type is called as it is, with whatever bases were written.
# language: Data model, Determining the appropriate metaclass
def maker(name, bases, names):
    return (name, bases, names["value"])
class Made(1, 2, metaclass=maker):
    value = 3
print(Made)
