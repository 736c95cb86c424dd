# A finally clause runs on the way out by return, continue, break or an exception.
# language: Compound statements, finally clause
def returns():
    try:
        return "first result"
    finally:
        print("finally")
def overrides():
    for i in range(3):
        try:
            try:
                raise KeyError("payload")
            finally:
                print("inner", i)
        except KeyError:
            if i == 0:
                continue
            break
        finally:
            print("outer", i)
    else:
        print("not reached")
    return i
print(returns(), overrides())
