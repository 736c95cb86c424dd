# A call iterator does not keep its callable alive once the call itself has exhausted it.
# cpython
import gc
class Source:
    depth = 0
    def __call__(self):
        self.depth += 1
        if self.depth == 1:
            next(cursor, None)
            self.cycle = self
            self = None
            print(gc.collect())
for bind in lambda source: source, lambda source: source.__call__:
    gc.collect()
    cursor = iter(bind(Source()), None)
    next(cursor, None)
