# A name whose __hash__ only replaces an attribute during a store does no harm.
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
holder.added = 0
setattr(holder, Name("late"), 2)
print(len(calls), hasattr(holder, "added"), len(holder.__dict__))
