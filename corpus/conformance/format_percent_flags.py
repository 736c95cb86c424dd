# Flags, width and precision pad, sign and prefix a number.
# language: Built-in Types, printf-style String Formatting
print("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d]" % (42, 42, -42, 42, 42, 42))
print("[%#x] [%#06X] [%#o] [%*.*f] [%e] [%g] [%%]" % (255, 255, 8, 8, 2, 3.14159, 1500, 1e-5))
