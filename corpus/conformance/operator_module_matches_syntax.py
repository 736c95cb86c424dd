# The operator module's functions dispatch as the operators do.
# cpython
import operator
class Right:
    def __radd__(self, other):
        return "radd"
items = [1]
print(operator.add(1, Right()), operator.iadd(items, (2,)) is items, operator.neg(3), operator.not_([]))
print(operator.countOf([1, 1.0, 2], 1), operator.indexOf("abc", "c"), operator.call(dict, a=1))
