"""Failures that a user can act on. Each message is one line: the file, the place, the cause, the way out."""


class LinkmillError(Exception):
    """The base of every error that linkmill raises on purpose."""

    def __init__(self, message: str) -> None:
        super().__init__(one_line(message))


class InputError(LinkmillError):
    """A file, a setting or a query is wrong, and stays wrong until the user changes it."""


class UnacceptableError(InputError):
    """The answer cannot be written in any format that the caller takes."""


class ClashError(LinkmillError):
    """The store already holds something else under this name."""


class StaleError(LinkmillError):
    """A publication builds on a version of a graph that has changed since."""


class NotFoundError(LinkmillError):
    """The store, or the thing that was asked of it, does not exist."""


class UnauthenticatedError(LinkmillError):
    """The call needs a token, and came without one that the server knows."""


class ForbiddenError(LinkmillError):
    """The caller may not do this."""


class LimitError(LinkmillError):
    """A stated limit of size or memory was passed."""


class TimeLimitError(LinkmillError):
    """A stated limit of time was passed."""


class UnavailableError(LinkmillError):
    """A server, a cluster or a model cannot be reached now. A later try may work."""


class StorageError(LinkmillError):
    """The disk refused a read or a write. What was stored before is whole."""


class CancelledError(LinkmillError):
    """The caller has left, so the job stops."""


def one_line(text: str) -> str:
    """Make a message safe for a terminal or a log, whatever file names and values it quotes."""
    joined = " ".join(line.strip() for line in text.splitlines())
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in joined)
