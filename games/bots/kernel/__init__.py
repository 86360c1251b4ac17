"""Spades on bitboards, in the subset of Python that numba compiles.

`casual` runs these functions as they are. `expert` runs the same source compiled, many thousands
of times a decision, so there is one set of playing rules and only `compiled` imports numba.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILABLE: list[Callable[..., Any]] = []


def compilable(function: Function) -> Function:
    """Mark a function as one that compiled code may call. It stays plain Python."""
    COMPILABLE.append(function)
    return function
