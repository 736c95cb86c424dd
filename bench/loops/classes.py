class Base:
    def size(self):
        return 1
total = 0
for i in range(60000):
    class Derived(Base):
        def __len__(self):
            return super().size()
    total += len(Derived())
print(total)
