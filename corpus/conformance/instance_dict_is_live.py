# Changes through __dict__ and through attributes are the same changes.
# language: Data model, Class instances
class Holder:
    pass
holder = Holder()
holder.a = 1
names = holder.__dict__
holder.b = 2
names["c"] = 3
del holder.a
print(holder.c, len(names), names.copy() == {"b": 2, "c": 3})
names.clear()
holder.b = 4
print(hasattr(holder, "c"), names.popitem())
holder.d = 5
names[6] = 7
print(holder.d)
