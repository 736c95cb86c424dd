# An attribute that a name's __hash__ adds during a store is kept.
class Name(str):
    def __hash__(self):
        calls.append(0)
        if len(calls) == 2:
            holder.added = 1
        return 3
class Holder:
    pass
calls = []
holder = Holder()
setattr(holder, Name("late"), 2)
print(len(calls), hasattr(holder, "added"), len(holder.__dict__))
