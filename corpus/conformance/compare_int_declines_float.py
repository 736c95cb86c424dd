# It is float's method that compares a float with an int, since int's declines.
# cpython
print(int.__eq__(1, 1.0), float.__eq__(1.0, 1), int.__lt__(1, "2"))
