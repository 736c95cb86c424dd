# dir() copes with 50,000 attributes.
# cpython
class Plain:
    pass
wide = Plain()
for i in range(50000):
    setattr(wide, str(i), i)
names = dir(wide)
print(names[:7], names[49997:50000], names[50000])
