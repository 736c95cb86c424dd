# float() rounds a numeral of any length to the nearest float.
# cpython
print(float("0.".__add__("3".__mul__(400))), float("9".__mul__(400)))
