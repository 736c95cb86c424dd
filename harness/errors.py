"""The one exception that reaches users as a message."""


class UserError(Exception):
    """Bad usage, bad input or a broken set-up: one line that names the cause, and exit status 2."""
