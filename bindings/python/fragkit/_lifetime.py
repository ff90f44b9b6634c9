"""When the library's objects may be used and freed: across threads, forks and the exit."""

from __future__ import annotations

import atexit
import ctypes
import os
import threading
import weakref
from typing import NoReturn

from . import _library
from .errors import ArgumentError, DeviceError

_USE_SPAWN = ("a GL driver does not survive a fork. Start processes with "
              "multiprocessing.get_context('spawn'), or fork before the first device is made")


class Guard:
    """Lets one thread at a time at a device, and at all that is on it.

    The library never calls Python. So a finaliser or a signal handler finds it between two of its
    functions, and may enter again on the thread that has the lock.
    """

    # A module's names may be gone before its last object is.
    _release = staticmethod(_library.object_release)

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.dropped: list[int] = []
        self.is_inherited = False

    def sweep(self) -> None:
        """Frees what is dropped, or leaves that to the thread that has the lock.

        It must not wait: the collector may have stopped this thread inside another device.
        """
        while self.dropped and not self.is_inherited:
            # Acquired inside the block, or a KeyboardInterrupt could come between the two.
            try:
                if not self.lock.acquire(False):
                    return
                if self.dropped:
                    self._release(self.dropped.pop())
            finally:
                try:
                    self.lock.release()
                except RuntimeError:
                    pass

    def refuse_inherited(self) -> NoReturn:
        raise DeviceError(f"this belongs to a device of the parent process, and {_USE_SPAWN}",
                          "device")


class Handle:
    """One hold of an object of the library's."""

    _guard: Guard
    _address = 0

    def __init__(self, *arguments: object, **options: object) -> None:
        raise TypeError(f"a {type(self).__name__} is not made directly: see fragkit.Device")

    def __del__(self) -> None:
        # Another finaliser in the same cycle may yet use this object.
        address, self._address = self._address, 0
        if address:
            self._guard.dropped.append(address)
            self._guard.sweep()

    def __reduce__(self) -> NoReturn:
        raise TypeError("what lies on a device cannot be pickled or copied; "
                        "use a tensor's numpy(), or a kernel's source")

    def _live_address(self) -> int:
        if not self._address:
            raise ArgumentError(f"the {type(self).__name__} has been collected")
        return self._address


class _Process:
    """The devices of this process, and whether it may make more."""

    def __init__(self) -> None:
        self._guards: weakref.WeakSet[Guard] = weakref.WeakSet()
        self._has_driver = self._has_parents_driver = False

    def guard_for_device(self) -> Guard:
        # The driver would wait for ever for its threads, which the fork has left behind.
        if self._has_parents_driver:
            raise DeviceError(f"the parent process has loaded GL, and {_USE_SPAWN}", "device")
        self._has_driver = True
        guard = Guard()
        self._guards.add(guard)
        return guard

    def before_fork(self) -> None:
        """Another package may have started the driver."""
        try:
            ctypes.CDLL("libEGL.so.1", os.RTLD_NOLOAD)
        except OSError:
            return
        self._has_driver = True

    def after_fork_in_child(self) -> None:
        self._has_parents_driver = self._has_driver
        if self._has_driver:
            _library.skip_inherited_exit_handlers()
        for guard in self._guards:
            guard.is_inherited = True
        self._guards.clear()

    def before_exit(self) -> None:
        """Keeps daemon threads out for good, since the driver is about to be torn down."""
        for guard in list(self._guards):
            guard.lock.acquire()


process = _Process()
os.register_at_fork(before=process.before_fork, after_in_child=process.after_fork_in_child)
atexit.register(process.before_exit)
