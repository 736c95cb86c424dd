# An exception raised while another is handled gets that one as its context, and "from" sets its cause.
# language: 7.8 The raise statement
try:
    try:
        raise KeyError(1)
    except KeyError:
        len(5)
except TypeError as error:
    print(repr(error.__context__), error.__cause__, error.__suppress_context__)
try:
    try:
        raise KeyError(2)
    except KeyError as first:
        raise ValueError(3) from first
except ValueError as error:
    print(repr(error.__context__), repr(error.__cause__), error.__suppress_context__)
