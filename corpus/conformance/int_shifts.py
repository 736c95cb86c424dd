# A shift multiplies or floor-divides by a power of two, and a negative count raises ValueError.
# language: Expressions, Shifting operations
print(1 << 64, -1 << 63, -5 >> 1, -1 >> 200, 2**70 >> 69, 0 << 2**70)
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: 1 << -1)
attempt(lambda: 1 >> -1)
