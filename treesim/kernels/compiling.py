"""How the kernels are compiled.

numba's cache does not notice an edited callee in another file: after editing compiled code, delete __pycache__.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import intrinsic

from treesim.common.notices import notify

F = TypeVar("F", bound=Callable[..., Any])


class _Notice(event.Listener):
    """numba tells its listeners when it compiles what its cache lacks."""

    given = False

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].py_func.__module__.startswith("treesim."):
            self.given = True
            notify("Compiling the kernels that this needs. They are kept, so only the first use is slow.")

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Notice())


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


def _at(_context: Any, array: Any, offset: Any) -> Any:
    """`array[offset:]` as a bare pointer. Slicing and negative indices cost as much as a small tree's kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        return builder.gep(data, [context.cast(builder, arguments[1], offset, numba.intp)], inbounds=True)

    return numba.types.CPointer(array.dtype)(array, offset), generate


at = cast(Callable[[Any, Any], Any], intrinsic(_at))
