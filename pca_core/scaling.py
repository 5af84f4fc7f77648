"""What each scaling divides by, and the checks that it needs."""

import numpy as np

from pca_core.arrays import Floats
from pca_core.columns import ROUNDING, constant_columns
from pca_core.errors import ConstantColumns, NonFinite

POWERS = {"standardize": 0.5, "pareto": 0.25, "center": 0.0, "none": 0.0}  # of the variance, to divide by
SMALLEST_VARIANCE, LARGEST_VARIANCE = 1e-304, 1e304


def divisors(variances: Floats, scaling: str) -> Floats:
    return variances ** POWERS[scaling]


def checked_variances(x: Floats, center: Floats, variances: Floats, scaling: str) -> Floats:
    """`variances` with exact zeros for the constant columns of `x`, unless these or bad values rule out `scaling`."""
    if not np.isfinite(variances).all():
        NonFinite.raise_for(~np.isfinite(x), "some values are missing or infinite")
    refuse_overflow(variances)
    flat = variances < SMALLEST_VARIANCE
    if scaling != "none":
        suspects = np.flatnonzero(variances <= np.square(2 * ROUNDING * center))
        if len(suspects):
            flat[suspects[constant_columns(x[:, suspects])]] = True
    if flat.all() or (flat.any() and POWERS[scaling]):
        raise ConstantColumns("some columns do not vary", np.flatnonzero(flat))
    return np.where(flat, 0.0, variances)


def refuse_overflow(variances: Floats) -> None:
    too_large = np.flatnonzero(~(variances < LARGEST_VARIANCE))
    if len(too_large):
        raise NonFinite("some values are too large to be squared", too_large)
