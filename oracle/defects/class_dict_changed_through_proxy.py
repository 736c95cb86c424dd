# Comparing a class's __dict__ gives the other operand no way to change the class behind its back.
class Emptier:
    def __eq__(self, other):
        other.clear()
class Value:
    pass
class Owner:
    value = Value()
for _ in range(3):
    Owner.value
Owner.__dict__ == Emptier()
print("value" in Owner.__dict__, type(Owner.value).__name__)
