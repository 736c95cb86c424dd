# int() truncates a float towards zero, exactly.
# language: Built-in Functions, int
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for text in ["0.9", "-1.9", "9223372036854775808", "-9223372036854775808", "1.8446744073709552e19", "-1e40",
             "1.7976931348623157e308"]:
    attempt(lambda: int(float(text)))
