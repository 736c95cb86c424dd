# raise takes a class, an instance or nothing, and refuses the rest; except refuses what is no exception class.
# language: 7.8 The raise statement
def again():
    raise
def attempt(action):
    try:
        action()
    except BaseException as e:
        print(type(e).__name__, e, repr(e.__cause__), repr(e.__context__))
def bad_value():
    raise 5
def bad_cause():
    raise KeyError from 5
def class_cause():
    raise KeyError from ValueError
def bad_handler():
    try:
        raise KeyError(1)
    except (KeyError, 5):
        print("not reached")
def nested():
    try:
        raise KeyError(2)
    except KeyError:
        again()
def failed_assert():
    assert [], (1, 2)
for action in [again, bad_value, bad_cause, class_cause, bad_handler, nested, failed_assert]:
    attempt(action)
