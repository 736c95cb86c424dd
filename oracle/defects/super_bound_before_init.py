# Binding a super that was never initialised raises TypeError.
try:
    super.__new__(super).__get__(1)
except TypeError:
    print("refused")
