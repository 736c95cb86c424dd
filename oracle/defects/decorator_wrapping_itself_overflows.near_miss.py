# The second __init__ makes the staticmethod wrap another one, so the chain ends.
outer = staticmethod(None)
outer.__init__(staticmethod(None))
print(outer.__isabstractmethod__)
