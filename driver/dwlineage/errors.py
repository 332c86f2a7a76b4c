"""The failures that users see as one message, without a traceback."""


class LineageError(Exception):
    """A command failed and changed nothing."""

    exit_code = 1


class UsageError(LineageError):
    """An option or argument makes no sense."""

    exit_code = 2


class CheckFailedError(LineageError):
    """A check that the user asked for did not hold."""

    exit_code = 3


class UnreadableError(Exception):
    """One statement or file cannot be read. It is recorded as failed and the load goes on."""
