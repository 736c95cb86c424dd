# A large int becomes the nearest float, ties to even, or OverflowError.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for head in ["20000000000001", "20000000000003", "fffffffffffff8", "fffffffffffffc", "80000000000004"]:
    for tail in ["", "000", "001", "0".__mul__(40), "0".__mul__(39).__add__("1"), "0".__mul__(242), "0".__mul__(300)]:
        n = int(head.__add__(tail), 16)
        attempt(lambda: [float(n), float(0 - n), float(n) == n, float(n) < n, float(0 - n) < 0 - n])
