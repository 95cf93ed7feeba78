"""The errors that users are shown as a message, never as a traceback."""


class InputError(Exception):
    """A file or an argument that cannot be used. The command exits with status 2."""


class LimitError(InputError):
    """Input past one of the stated limits. The message names the limit."""
