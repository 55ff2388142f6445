"""What akin3d raises. Each message names the thing, the cause and the way out."""

__all__ = [
    "ArgumentError",
    "ArgumentTypeError",
    "Error",
    "LibraryError",
    "ModelError",
    "NotFoundError",
    "UnreachableError",
]


class Error(Exception):
    """A request that cannot be met. All the others derive from it."""


class ArgumentError(Error, ValueError):
    """An argument makes no sense, whatever the library holds."""


class ArgumentTypeError(ArgumentError, TypeError):
    """An argument is of the wrong type."""


class ModelError(Error, ValueError):
    """A file or a mesh gives no model."""


class NotFoundError(Error, FileNotFoundError):
    """There is no such file, model or library."""


class LibraryError(Error):
    """The library's records cannot be read or written."""


class UnreachableError(LibraryError, ConnectionError):
    """The library's server is away. The call may be repeated."""
