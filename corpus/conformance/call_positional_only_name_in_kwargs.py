# A keyword with the name of a positional-only parameter goes to **kwargs.
# language: Compound statements, Function definitions
def tag(name, /, **attributes):
    return name, attributes
print(tag("input", name="q"))
