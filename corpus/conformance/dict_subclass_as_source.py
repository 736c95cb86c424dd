# A subclass is copied through keys and __getitem__ only if it overrides __iter__.
# cpython
class Quiet(dict):
    def __getitem__(self, key):
        return "hooked"
class Loud(Quiet):
    def __iter__(self):
        return iter([])
for kind in [Quiet, Loud]:
    source = kind({1: 2})
    print(dict(source), source.copy(), {}.__or__(source), type(source.copy()).__name__)
