# A class keyword that no __init_subclass__ takes raises TypeError.
# language: Data model, Customizing class creation
def define():
    class Plain(colour="red"):
        pass
try:
    print(define())
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
