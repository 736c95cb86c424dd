# A subclass of str can have slots and weak references.
# cpython
import weakref
class Tagged(str):
    __slots__ = ("tag", "__weakref__")
text = Tagged("\u20acuro")
text.tag = [1]
print(text, text.tag, weakref.ref(text)() is text, hash(text) == hash("\u20acuro"))
