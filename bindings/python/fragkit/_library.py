"""The functions of bindings/bridge/bridge.h, in the library that the package carries."""

from __future__ import annotations

import ctypes
import functools
from ctypes import c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any, Callable

_PATH = str(Path(__file__).with_name("libbridge.so"))
# What may wait for the device lets other threads run. For the rest, that would cost more than the
# function does.
_WAITING, _BRIEF = ctypes.CDLL(_PATH), ctypes.PyDLL(_PATH)


def _declare(library: ctypes.CDLL, name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    function = library[name]
    function.restype, function.argtypes = result, parameters
    return function


@functools.cache
def operation(name: str) -> Callable[..., int]:
    return _declare(_WAITING, f"fk_bridge_{name}", c_int, c_void_p, c_void_p)


version = _declare(_BRIEF, "fk_bridge_version", c_char_p)
skip_inherited_exit_handlers = _declare(_BRIEF, "fk_bridge_skip_inherited_exit_handlers", None)

object_release = _declare(_WAITING, "fk_object_release", None, c_void_p)
object_type = _declare(_BRIEF, "fk_object_type", c_char_p, c_void_p)
object_rank = _declare(_BRIEF, "fk_object_rank", c_int, c_void_p)
object_size = _declare(_BRIEF, "fk_object_size", c_int, c_void_p, c_int)

call_create = _declare(_BRIEF, "fk_call_create", c_void_p)
call_destroy = _declare(_BRIEF, "fk_call_destroy", None, c_void_p)

_ARGUMENT = c_void_p, c_char_p, c_char_p
add_number = _declare(_BRIEF, "fk_call_add_number", None, *_ARGUMENT, c_double)
add_numbers = _declare(_BRIEF, "fk_call_add_numbers", None, *_ARGUMENT, c_void_p, c_size_t)
add_text = _declare(_BRIEF, "fk_call_add_text", None, *_ARGUMENT, c_char_p, c_size_t)
add_object = _declare(_BRIEF, "fk_call_add_object", None, *_ARGUMENT, c_void_p)
add_array = _declare(_BRIEF, "fk_call_add_array", None, *_ARGUMENT, c_char_p, c_void_p, c_int,
                     c_void_p)

result_name = _declare(_BRIEF, "fk_call_name", c_char_p, c_void_p, c_int)
result_object = _declare(_BRIEF, "fk_call_object", c_void_p, c_void_p, c_int)
result_text = _declare(_BRIEF, "fk_call_text", c_char_p, c_void_p, c_int)
result_number = _declare(_BRIEF, "fk_call_number", c_double, c_void_p, c_int)
