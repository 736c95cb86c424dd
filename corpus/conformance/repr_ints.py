# The repr of an int has every digit, in base 10.
# language: Data model, numbers.Number
print(-9223372036854775808, 18446744073709551616, 0xffffffffffffffffffffffffffffffff)
print(int(1e23), -1000000000000000000000000000001)
