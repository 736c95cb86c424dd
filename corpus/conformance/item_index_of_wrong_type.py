# A sequence refuses a subscript of the wrong type with a TypeError.
# language: Data model, Emulating container types
def fetch(seq, key):
    try:
        print(repr(seq[key]))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
row = [10, 20, 30]
fetch(row, 1.0)
fetch((1,), "0")
fetch("abc", None)
fetch(b"abc", (0,))
fetch(row, slice("a", None))
