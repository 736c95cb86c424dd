# An exception that is raised while another is handled has that one as its context.
# language: Simple statements, The raise statement
try:
    try:
        raise KeyError(1)
    except KeyError:
        len(5)
except TypeError as error:
    print(type(error.__context__).__name__, error.__cause__, error.__suppress_context__)
