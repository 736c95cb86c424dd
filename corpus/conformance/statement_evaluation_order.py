# Operands, targets and decorators are evaluated in the order that the reference gives.
# language: 6.16 Evaluation order
def say(tag, value):
    print(tag)
    return value
class Box:
    count = 1
box = Box()
table = {0: 1}
say("owner", box).count += say("change", 2)
say("table", table)[say("key", 0)] -= say("change", 3)
say("first", box).a = say("second", table)[1] = say("value", 7)
print({say("k1", 1): say("v1", 2), say("k2", 3): say("v2", 4)}, box.__dict__, table)
@say("outer", lambda f: say("apply outer", f))
@say("inner", lambda f: say("apply inner", f))
def decorated(a=say("default", 1)):
    return a
class Loud:
    def __bool__(self):
        print("asked")
        return False
print(type(Loud() and 1 or 2).__name__, 1 if not (Loud() or Loud()) else 2)
while Loud():
    pass
else:
    print("else")
