# StopIteration.value is the first argument, and can be changed apart from args.
# cpython
print(StopIteration().value, StopIteration(1).value, StopIteration(1, 2).value)
stop = StopIteration(1)
stop.__init__()
stop.value = 4
print(stop.value, stop.args)
del stop.value
print(stop.value, stop.__dict__)
