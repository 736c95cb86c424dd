# An exact TypeError from hashing a dict's key is reworded.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
class Refusal(TypeError):
    pass
class Refuses:
    def __hash__(self):
        raise Refusal("no")
attempt(lambda: {}[[]])
attempt(lambda: {}.get({}))
attempt(lambda: {}.setdefault(set()))
attempt(lambda: [] in {})
attempt(lambda: {}.__delitem__([]))
attempt(lambda: {1: 2}.pop([]))
attempt(lambda: {}[Refuses()])
attempt(lambda: ([], 1) in {}.items())
