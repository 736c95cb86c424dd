# __delattr__ replaces the normal deletion, whether or not the attribute exists.
# language: Data model, Customizing attribute access
class Sticky:
    def __delattr__(self, name):
        print("keeping", name)
s = Sticky()
s.k = 1
del s.k
delattr(s, "never there")
print(s.k, object.__delattr__(s, "k"), s.__dict__)
