# Each augmented assignment calls its own in-place method.
# language: Data model, Emulating numeric types
class Echo:
    pass
for name in "add sub mul matmul truediv floordiv mod pow lshift rshift and xor or".split():
    setattr(Echo, f"__i{name}__", lambda self, other, name=name: print(name) or self)
e = Echo()
e += 1
e -= 1
e *= 1
e @= 1
e /= 1
e //= 1
e %= 1
e **= 1
e <<= 1
e >>= 1
e &= 1
e ^= 1
e |= 1
