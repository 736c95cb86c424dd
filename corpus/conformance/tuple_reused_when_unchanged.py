# An operation that would copy an exact tuple unchanged returns the tuple itself.
# cpython
class Row(tuple):
    pass
empty = ()
for source in (tuple([1, 2]), Row([1, 2])):
    print(source[:] is source, source[::1] is source, source[0:9] is source, tuple(source) is source)
    print(source.__add__(()) is source, empty.__add__(source) is source, source.__mul__(1) is source)
    print(source[2:] is empty, source.__rmul__(-3) is empty, source[::-1], source.__mul__(2))
print(Row() is empty, Row().__add__(Row()) is empty, tuple([]) is empty, tuple(iter([])) is empty)
