# SystemExit.code is the only argument or all of them, and survives an __init__ with none.
# cpython
print(SystemExit().code, SystemExit(1).code, SystemExit(1, 2).code)
leave = SystemExit(1)
leave.__init__()
print(leave.code, leave.args)
