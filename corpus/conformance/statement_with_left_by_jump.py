# Leaving a with body by return, break or continue calls __exit__ with no exception.
# language: Compound statements, The with statement
class Guard:
    def __enter__(self):
        pass
    def __exit__(self, kind, error, traceback):
        print("exit", kind)
def run():
    for step in range(3):
        with Guard():
            if step == 0:
                continue
            break
    with Guard():
        return "returned"
print(run())
