"""Expected failures. Each names its cause and remedy, and prints without a traceback."""


class MemcompError(Exception):
    """A failure that the user can act on. The command line exits with `exit_code`."""

    exit_code = 1


class UsageError(MemcompError, ValueError):
    """An argument, option or setting is wrong."""

    exit_code = 2


class InputError(MemcompError, ValueError):
    """A conversation, record or file cannot be read."""
