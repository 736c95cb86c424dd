# StopIteration.value is the first argument, and SystemExit.code is the only one or all of them.
# cpython
print(StopIteration().value, StopIteration(1).value, StopIteration(1, 2).value)
print(SystemExit().code, SystemExit(1).code, SystemExit(1, 2).code)
stop = StopIteration(1)
stop.__init__()
leave = SystemExit(1)
leave.__init__()
print(stop.value, leave.code, leave.args)
stop.value = 4
print(stop.value, stop.args)
del stop.value
print(stop.value, stop.__dict__)
