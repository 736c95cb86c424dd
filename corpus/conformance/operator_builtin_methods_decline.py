# The arithmetic methods of built-in numbers return NotImplemented for a type that they do not take.
# language: Data model, Emulating numeric types
print((1).__add__(1.0), (1.0).__radd__(1), (1).__rsub__(5), (1).__mul__("a"), (2).__rpow__(3))
