"""Spades on bitboards, in the subset of Python that numba compiles.

`casual` runs these functions as they are. `expert` runs the same source compiled, many thousands
of times a decision, so there is one set of playing rules. Only `compiled` brings in numba.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

#: Each function that compiled code may call, with numba's options for it.
COMPILABLE: dict[Callable[..., Any], dict[str, bool]] = {}


def compilable(function: Function) -> Function:
    """Mark a function as one that compiled code may call. It stays plain Python."""
    # Inlined, a scene lives in registers, and the search runs twice as fast.
    COMPILABLE[function] = {"forceinline": True}
    return function


def uncounted(function: Function) -> Function:
    """As `compilable`, for one that makes no array, and so need not count references to any."""
    COMPILABLE[function] = {"forceinline": True, "_nrt": False}
    return function


def outlined(function: Function) -> Function:
    """As `compilable`, for one so large that a copy in each caller would slow the compile."""
    COMPILABLE[function] = {}
    return function
