# "raise ... from" sets the cause and suppresses the context.
# language: Simple statements, The raise statement
try:
    try:
        raise KeyError(2)
    except KeyError as first:
        raise ValueError(3) from first
except ValueError as error:
    print(error.__context__.args, error.__cause__.args, error.__suppress_context__)
