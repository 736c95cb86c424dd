# A failed assert raises an AssertionError with its message as the one argument.
# language: Simple statements, The assert statement
def failed_assert():
    assert [], (1, 2)
try:
    failed_assert()
except AssertionError as error:
    print(error.args)
