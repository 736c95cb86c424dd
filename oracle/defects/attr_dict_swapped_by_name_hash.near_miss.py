# The name's __hash__ replaces another instance's __dict__, and only changes the one under the store.
class Name(str):
    def __hash__(self):
        bystander.__dict__ = {}
        holder.k = 2
        return 3
class Holder:
    pass
holder = Holder()
holder.__dict__ = {"k": 1}
bystander = Holder()
bystander.__dict__ = {"k": 1}
setattr(holder, Name("late"), [1])
print(holder.__dict__, bystander.__dict__)
