# The second __init__ makes the staticmethod wrap another one, so the chain ends.
outer = staticmethod(lambda: None)
outer.__init__(staticmethod(lambda: None))
print(outer.__isabstractmethod__)
