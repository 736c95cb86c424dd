# A width that no memory could hold raises MemoryError at once.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for spec in ["9223372036854775807", "^4611686018427387904", "\u20ac>4611686018427387904"]:
    for value in [1, 1.5, "a"]:
        attempt(lambda: format(value, spec))
