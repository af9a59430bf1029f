"""The packages that treesim has, and treesim-slim lacks."""

from importlib.util import find_spec

from treesim.errors import UnavailableError


def require(module: str, what: str) -> None:
    if not find_spec(module):
        package = module.replace("_", "-")
        raise UnavailableError(
            f"{what} needs {package}, which is not installed. Run `pip install {package}`, "
            "or install the whole of treesim in place of treesim-slim."
        )
