"""The exceptions. Each is an Error, and the built-in exception that is nearest to it."""

from __future__ import annotations


class Error(Exception):
    """`status` names the kind, as "shape" does. A fault in a source has its place, from 1."""

    def __init__(self, message: str, status: str = "argument", file: str | None = None,
                 line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.status, self.file, self.line, self.column = status, file, line, column


class ArgumentError(Error, ValueError):
    """An option, a shape, a name or a uniform's value is wrong."""


class DTypeError(Error, TypeError):
    """An array or a tensor has elements of the wrong type."""


class KernelError(Error, ValueError):
    """A kernel's source is wrong, or the driver rejects it."""


class UnsupportedError(Error, ValueError):
    """A value, a size or an operator is beyond what fragkit or the device can do."""


class FaultError(Error, RuntimeError):
    """A run has a fault, such as a read out of range."""


class FileError(Error, OSError):
    """A file cannot be found, read or understood."""


class DeviceError(Error, RuntimeError):
    """There is no driver, GL has failed, or the context is lost."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has run out of memory."""


_CLASSES: dict[str, type[Error]] = {
    "argument": ArgumentError, "shape": ArgumentError, "parameter": ArgumentError,
    "type": DTypeError,
    "syntax": KernelError, "link": KernelError, "compile": KernelError,
    "unsupported": UnsupportedError, "limit": UnsupportedError,
    "check": FaultError,
    "file": FileError,
    "device": DeviceError, "context-lost": DeviceError,
    "memory": OutOfMemoryError, "device-memory": OutOfMemoryError,
}


def _from_library(status: str, message: str, file: str, line: float, column: float) -> Error:
    kind = _CLASSES[status]
    if kind is DTypeError and line:
        kind = KernelError
    # A long message may be cut within a character, and must still be fit to print.
    message = message.encode(errors="replace").decode()
    return kind(message, status, file or None, int(line) or None, int(column) or None)
