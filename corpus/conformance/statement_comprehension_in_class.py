# In a class body only the first iterable of a comprehension sees the class's names.
# language: Execution model, Resolution of names
size = "global"
class Table:
    size = 2
    rows = [size for _ in range(size)]
print(Table.rows)
