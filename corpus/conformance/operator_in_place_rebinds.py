# An augmented assignment binds the target to whatever the in-place method returns.
# language: Simple statements, Augmented assignment statements
class Forgetful:
    def __iadd__(self, other):
        print("iadd", other)
x = Forgetful()
x += 1
print(x)
