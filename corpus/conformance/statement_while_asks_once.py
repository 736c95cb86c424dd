# A while statement asks a false condition once, and then runs its else.
# cpython
class Loud:
    def __bool__(self):
        print("asked")
        return False
while Loud():
    pass
else:
    print("else")
