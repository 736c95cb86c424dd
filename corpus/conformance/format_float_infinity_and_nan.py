# Infinities and NaN are padded and signed like numbers.
# language: string, Format Specification Mini-Language
def show(value, spec):
    try:
        print(spec, repr(format(value, spec)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
show(float("inf"), "08,F")
show(float("-inf"), "^8%")
show(float("nan"), "+")
