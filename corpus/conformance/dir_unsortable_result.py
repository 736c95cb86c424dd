# dir() sorts what __dir__ returns, so items with no order are a TypeError.
# language: Data model, Customizing attribute access
class Lists:
    def __dir__(self):
        return out
class Plain:
    pass
out = [Plain(), Plain()]
try:
    dir(Lists())
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
