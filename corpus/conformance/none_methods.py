# None has a fixed hash and is equal only to itself.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
attempt(lambda: hash(None))
attempt(lambda: None.__eq__(None))
attempt(lambda: None.__ne__(None))
attempt(lambda: None.__eq__(0))
attempt(lambda: None.__ne__(0))
attempt(lambda: None.__lt__(None))
attempt(lambda: None.__bool__())
