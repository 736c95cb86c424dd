# Bound built-in methods are equal if they are the same method of the same object.
# cpython
class Sub(dict):
    pass
table = Sub()
print(table.get == table.get, table.get is table.get, table.get == table.pop, table.get != Sub().get)
print(hash(table.get) == hash(table.get), table.get.__self__ is table, table.get.__module__)
print(table.get.__name__, table.get.__qualname__, Sub.fromkeys.__qualname__, len, len.__module__)
