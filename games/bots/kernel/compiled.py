"""The kernel as machine code. Importing this module imports numba; compiling waits for a call."""

from hashlib import sha256
from pathlib import Path
from typing import Any, cast

from numba import njit, types
from numba.extending import intrinsic, overload, register_jitable

from games.bots.kernel import COMPILABLE, Function, bits
from games.bots.kernel import search as source
from games.engine import bidding, rules, scoring


@intrinsic
def _set_bits(typing_context: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@intrinsic
def _leading_zeros(typing_context: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


@overload(bits.count, strict=False)
def _count(cards: Any) -> Any:
    return lambda cards: _set_bits(cards)  # type: ignore[call-arg]


@overload(bits.highest, strict=False)
def _highest(cards: Any) -> Any:
    return lambda cards: 1 << (64 - _leading_zeros(cards)) >> 1  # type: ignore[call-arg]


for _function in COMPILABLE:
    # Inlined, a board lives in registers, and the search runs twice as fast.
    register_jitable(forceinline=True, error_model="numpy")(_function)


def _digest() -> str:
    """Of every file whose code or constants are compiled in."""
    files = [
        *sorted(Path(__file__).parent.glob("*.py")),
        Path(bidding.__file__),
        Path(rules.__file__),
        Path(scoring.__file__),
    ]
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _compile(function: Function) -> Function:
    # numba watches only the function's own file, and would serve stale code after an upgrade
    # that changed another. The name is part of its cache key.
    function.__qualname__ += f"_{_digest()}"
    try:
        return cast(Function, njit(function, nogil=True, cache=True))
    except RuntimeError:  # no folder can be written, so each process compiles for itself
        return cast(Function, njit(function, nogil=True))


search = _compile(source.search)
