# Operands are evaluated from left to right, and a value before its targets.
# language: Expressions, Evaluation order
def say(tag, value):
    print(tag)
    return value
class Box:
    count = 1
box = Box()
table = {0: 1}
say("first", box).a = say("second", table)[1] = say("value", 7)
print(len({say("k1", 1): say("v1", 2), say("k2", 3): say("v2", 4)}), box.a, table[1])
