# An exception from __exit__ replaces the body's, which becomes its context.
# language: Data model, With Statement Context Managers
class Clumsy:
    def __enter__(self):
        pass
    def __exit__(self, *details):
        raise KeyError("exit")
try:
    with Clumsy():
        raise ValueError("body")
except KeyError as error:
    print(error.args, error.__context__.args)
