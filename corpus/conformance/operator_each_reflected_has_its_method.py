# Each binary operator falls back on its own reflected method of the right operand.
# language: Data model, Emulating numeric types
class Echo:
    pass
for name in "add sub mul matmul truediv floordiv mod pow lshift rshift and xor or divmod".split():
    setattr(Echo, f"__r{name}__", lambda self, other, name=name: name)
e = Echo()
print(1 + e, 1 - e, 1 * e, 1 @ e, 1 / e, 1 // e, 1 % e, 1 ** e)
print(1 << e, 1 >> e, 1 & e, 1 ^ e, 1 | e, divmod(1, e))
