# A super that was never initialised is read through a class, which does not bind it.
blank = super.__new__(super)
print(blank.__get__(None, int) is blank)
