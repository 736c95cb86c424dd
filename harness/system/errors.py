"""The errors that reach users as a message."""


class UserError(Exception):
    """Bad usage, bad input or a broken set-up: one line that names the cause, and exit status 2.

    It has no message if a child process has already printed one.
    """


def describe(error: UserError | OSError) -> str:
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
