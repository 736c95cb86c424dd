# An augmented assignment evaluates its target once, before the right-hand side.
# language: Simple statements, Augmented assignment statements
def say(tag, value):
    print(tag)
    return value
class Box:
    count = 1
box = Box()
table = {0: 1}
say("owner", box).count += say("change", 2)
say("table", table)[say("key", 0)] -= say("change", 3)
print(box.count, Box.count, table)
