# Decorators are evaluated from the top down and applied from the bottom up.
# language: Compound statements, Function definitions
def say(tag, value):
    print(tag)
    return value
@say("outer", lambda f: say("apply outer", f))
@say("inner", lambda f: say("apply inner", f))
def decorated(a=say("default", 1)):
    return a
