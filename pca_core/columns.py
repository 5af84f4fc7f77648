"""Facts about the columns of a table, found with as few passes over it as possible."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats, Indices, Mask

Number = TypeVar("Number", bound=np.number)

# Shares that add up to 100 differ in their last digits. Scaling would turn that into a variable.
ROUNDING = 16 * float(np.finfo(float).eps)


def spans(length: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `length`."""
    return [slice(start, start + size) for start in range(0, length, size)]


def sample_rows(x: NDArray[Number], count: int) -> NDArray[Number]:
    """About `count` rows from all parts of `x`, without a copy."""
    return x[:: max(1, round(len(x) / count))]


def constant_columns(x: Floats) -> Indices:
    """The columns that vary by rounding at most, gaps aside. A column of gaps alone is among them."""
    suspects = np.flatnonzero(~_varies(sample_rows(x, 16)))
    if 4 * len(suspects) > x.shape[1]:
        return np.flatnonzero(~_varies(x))
    return suspects[~_varies(x[:, suspects])]


def _varies(x: Floats) -> Mask:
    low, high = np.fmin.reduce(x), np.fmax.reduce(x)
    return high - low > ROUNDING * np.maximum(np.abs(low), np.abs(high))


def observed_means(x: Floats, weights: Floats | None = None) -> Floats:
    """The column means without the gaps; 0 for a column of gaps alone."""
    known = ~np.isnan(x)
    weights = np.ones(len(x)) if weights is None else weights
    counts = np.einsum("i,ij->j", weights, known)
    return np.divide(weights @ np.where(known, x, 0), counts, out=np.zeros_like(counts), where=counts > 0)


def observed_variances(x: Floats, weights: Floats | None = None) -> Floats:
    """The column variances without the gaps."""
    deviations = x - observed_means(x, weights)
    counts = len(x) - np.isnan(x).sum(axis=0)
    return observed_means(np.square(deviations, out=deviations), weights) * counts / np.maximum(counts - 1, 1)
