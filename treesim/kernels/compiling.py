"""How the kernels are compiled.

numba's cache does not notice an edited callee in another file: after editing leaves.py, delete __pycache__.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(allocates: bool = False, **options: Any) -> Callable[[F], F]:
    """Free of the GIL and cached. Code that allocates nothing also goes without reference counting,
    whose atomic operations on shared arrays would make threads wait for each other."""
    options |= {"nogil": True, "error_model": "numpy", "_nrt": allocates}

    def compile_function(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, **options)(function))
        except RuntimeError:  # no cache folder is writable
            return cast(F, numba.njit(**options)(function))

    return compile_function
