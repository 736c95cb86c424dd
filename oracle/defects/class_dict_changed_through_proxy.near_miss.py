# The other operand only reads the class's namespace.
class Reader:
    def __eq__(self, other):
        return other["value"]
    def __ror__(self, other):
        return other["value"]
class Owner:
    value = 1
print(Owner.__dict__ == Reader(), Owner.__dict__.__or__(Reader()))
