# float() takes Python's numerals, infinity and nan, and nothing else that C would.
# language: Built-in Functions, float
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for text in ["1", " -1.5\n", "+.5", "5.", "1e3", "1E-3", "1_0.0_1e1_0", "1e999", "-1e-999", "-iNf", "Infinity", "nAn",
             "", ".", "e5", "1e", "1e+", "1_", "1_.0", "1._0", "1e_1", "0x1", "nan(1)", "infinit", "in_f", "--1",
             "1\x00", "0.33333333333333333333333333333333333333333333"]:
    attempt(lambda: float(text))
attempt(lambda: float(b" 2.5 "))
