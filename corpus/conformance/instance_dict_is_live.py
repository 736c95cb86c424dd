# Changes through __dict__ and through attributes are the same changes, and the dict can outlive the instance.
# language: Data model, Class instances
class Holder:
    pass
holder = Holder()
holder.a = 1
names = holder.__dict__
holder.b = 2
names["c"] = 3
del holder.a
print(names, holder.c, len(names), names.copy())
names.clear()
holder.b = 4
print(hasattr(holder, "c"), names.popitem())
holder.d = 5
names[6] = 7
print(holder.d)
del holder
print(names)
