# A class statement may take its bases from * and its metaclass from **.
# language: Data model, Determining the appropriate metaclass
class Left:
    pass
class Right:
    pass
def describe(name, bases, names, **keywords):
    return name, [base.__name__ for base in bases], keywords
class Both(*[Left, Right], **{"metaclass": describe, "extra": 1}):
    pass
print(Both)
