"""Performing one of the bridge's operations: named arguments in, named results out."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _library, errors
from ._arrays import TYPE_NAMES, as_array
from ._lifetime import Guard, Handle

Named = Iterable[tuple[str, object]]
Results = list[tuple[str, Any]]

NUMBER = float, int, np.floating, np.integer, np.bool_
NUMBERS = list, tuple, range


def by_name(values: Mapping[str, object] | None, more: dict[str, Any]) -> Mapping[str, object]:
    """Joins the values of a mapping, whose names may be any, with those of keywords."""
    if values is None:
        return more
    if not isinstance(values, Mapping):
        raise TypeError("values are given by name, as in run(A=array) or run({'A': array})")
    for name in more.keys() & values.keys():
        raise TypeError(f"'{name}' is given twice")
    return {**values, **more}


def _add(call: int, group: bytes, name: str, value: object, borrowed: list[object]) -> None:
    if not isinstance(name, str) or "\0" in name:
        raise errors.ArgumentError(f"{name!r} cannot be a name")
    key = name.encode("utf-8", "surrogateescape")
    if isinstance(value, Handle):
        borrowed.append(value)
        _library.add_object(call, group, key, value._live_address())
    elif isinstance(value, NUMBER):
        _library.add_number(call, group, key, float(value))
    elif isinstance(value, str):
        text = value.encode("utf-8", "surrogateescape")
        _library.add_text(call, group, key, text, len(text))
    elif isinstance(value, NUMBERS):
        numbers = as_array(value, name).astype(np.float64)
        _library.add_numbers(call, group, key, numbers.tobytes(), numbers.size)
    elif value is None:
        raise errors.ArgumentError(f"'{name}' is None")
    else:
        array = as_array(value, name)
        borrowed.append(array)
        _library.add_array(call, group, key, TYPE_NAMES[array.dtype],
                           (ctypes.c_int * array.ndim)(*array.shape), array.ndim, array.ctypes.data)


def _result(call: int, index: int, guard: Guard, kind: type[Handle]) -> tuple[str, Any]:
    name = _library.result_name(call, index).decode("utf-8", "surrogateescape")
    handle = object.__new__(kind)
    handle._guard = guard
    handle._address = _library.result_object(call, index)
    if handle._address:
        return name, handle
    text = _library.result_text(call, index)
    if text is None:
        return name, _library.result_number(call, index)
    return name, text.decode("utf-8", "surrogateescape")


def perform(operation: str, subject: Handle | Guard, options: Mapping[str, object] = {},
            gives: type[Handle] = Handle, **groups: Named) -> Results:
    """`subject` is a Guard if the operation is of no object. An option of None is left out."""
    guard, address = ((subject._guard, subject._live_address()) if isinstance(subject, Handle)
                      else (subject, None))
    if guard.is_inherited:
        guard.refuse_inherited()
    borrowed: list[object] = []
    try:
        with guard.lock:
            # Each has a call of its own, so one that is interrupted leaves nothing for the next.
            call = _library.call_create()
            if not call:
                raise errors.OutOfMemoryError("out of memory", "memory")
            try:
                for name, value in options.items():
                    if value is not None:
                        _add(call, b"", name, value, borrowed)
                for group, arguments in groups.items():
                    for name, value in arguments:
                        _add(call, group.encode(), name, value, borrowed)
                count = _library.operation(operation)(call, address)
                results = [_result(call, index, guard, gives) for index in range(abs(count))]
            finally:
                _library.call_destroy(call)
    finally:
        guard.sweep()
    if count < 0:
        raise errors._from_library(**dict(results))
    return results


def perform_for_one(operation: str, subject: Handle | Guard,
                    options: Mapping[str, object] = {}, gives: type[Handle] = Handle,
                    **groups: Named) -> Any:
    return perform(operation, subject, options, gives, **groups)[0][1]
