# int() refuses an infinity with an OverflowError and a NaN with a ValueError.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for text in ["inf", "-inf", "nan"]:
    attempt(lambda: int(float(text)))
