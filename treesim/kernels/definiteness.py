"""Whether a Gram matrix is positive semi-definite, as kernel methods need it to be."""

import warnings

import numpy as np

from treesim.kernels.leaves import Floats

_EXACT_EIGENVALUES, _KRYLOV_STEPS = 500, 60


def warn_if_not_psd(matrix: Floats) -> None:
    """A few dozen products with a vector find a negative eigenvalue; proving that there is none takes cubic time."""
    if len(matrix) <= _EXACT_EIGENVALUES:
        smallest, at_most = np.linalg.eigvalsh(matrix)[0], ""
    else:
        basis = np.random.default_rng(0).standard_normal((len(matrix), 1))
        for _ in range(_KRYLOV_STEPS):
            basis = np.linalg.qr(np.column_stack([basis, matrix @ basis[:, -1]])).Q
        smallest, at_most = np.linalg.eigvalsh(basis.T @ matrix @ basis)[0], " or less"
    if smallest < -1e-6:
        warnings.warn(
            f"This Gram matrix is not positive semi-definite: its smallest eigenvalue is {smallest:.3g}{at_most}. "
            "Use psd=True (--psd) for a kernel that always is.",
            stacklevel=3,
        )
