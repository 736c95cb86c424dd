# Each binary operator calls its own special method on the left operand.
# language: Data model, Emulating numeric types
class Echo:
    pass
for name in "add sub mul matmul truediv floordiv mod pow lshift rshift and xor or divmod".split():
    setattr(Echo, f"__{name}__", lambda self, other, name=name: name)
e = Echo()
print(e + 1, e - 1, e * 1, e @ 1, e / 1, e // 1, e % 1, e ** 1)
print(e << 1, e >> 1, e & 1, e ^ 1, e | 1, divmod(e, 1))
