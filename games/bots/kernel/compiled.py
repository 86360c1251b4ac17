"""The kernel as machine code. Importing this module imports numba; compiling waits for a call."""

from hashlib import sha256
from pathlib import Path
from typing import cast

from numba import njit
from numba.extending import register_jitable

from games.bots.kernel import COMPILABLE, Function, intrinsics  # noqa: F401
from games.bots.kernel import search as source
from games.engine import bidding, rules, scoring

for _function, _options in COMPILABLE.items():
    register_jitable(error_model="numpy", no_cfunc_wrapper=True, **_options)(_function)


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
