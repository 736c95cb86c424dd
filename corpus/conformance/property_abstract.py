# A property, staticmethod or classmethod is abstract if any function in it is.
# cpython
def concrete():
    pass
def abstract():
    pass
abstract.__isabstractmethod__ = 1
print(property(concrete).__isabstractmethod__, property(concrete, None, abstract).__isabstractmethod__)
print(staticmethod(abstract).__isabstractmethod__, classmethod(concrete).__isabstractmethod__)
