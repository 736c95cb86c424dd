# A chain of objects far deeper than the stack is freed in full.
# cpython
import types
class Last:
    def __del__(self):
        print("last dies")
for wrap in (types.CellType, KeyError, lambda item: [item]):
    chain = Last()
    for step in range(150000):
        chain = wrap(chain)
    del chain
    print("freed")
