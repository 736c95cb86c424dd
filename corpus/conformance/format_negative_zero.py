# Option z drops the sign of a value that rounds to zero.
# language: string, Format Specification Mini-Language
def show(value, spec):
    try:
        print(spec, repr(format(value, spec)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
show(-0.001, ".1f")
show(-0.001, "z.1f")
show(-0.0, "z")
show(-0.04, "z.1f")
show(float("-inf"), "z")
show(-0.06, "z.1f")
