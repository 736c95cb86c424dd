# raise and its from take an exception's class or an instance, and refuse anything else.
# language: Simple statements, The raise statement
def attempt(action):
    try:
        action()
    except BaseException as e:
        print(type(e).__name__, type(e.__cause__).__name__, type(e.__context__).__name__, "##", repr(str(e)))
def bad_value():
    raise 5
def bad_cause():
    raise KeyError from 5
def class_cause():
    raise KeyError from ValueError
for action in [bad_value, bad_cause, class_cause]:
    attempt(action)
