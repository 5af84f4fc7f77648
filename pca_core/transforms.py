"""Transforms that act on each row alone, so that new rows need no training statistics. Gaps (NaN) stay gaps."""

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.errors import OutOfDomain

TRANSFORMS = ("none", "log", "log1p", "row_total", "log_cpm", "snv")
MILLION = 1e6


def transform(x: Floats, name: str) -> Floats:
    """`x` under the transform `name`; `x` itself for "none"."""
    match name:
        case "none":
            return x
        case "log":
            _refuse(x <= 0, "the logarithm needs values above 0")
            return np.log(x)
        case "log1p":
            _refuse(x <= -1, "log(1 + x) needs values above -1")
            return np.log1p(x)
        case "row_total":
            return x / _totals(x)
        case "log_cpm":
            return np.log2(x * (MILLION / _totals(x)) + 1)
        case "snv":
            mean, deviation = _row_moments(x)
            return (x - mean) / deviation
    raise ValueError(f"transform must be one of {', '.join(TRANSFORMS)}, not {name!r}")


def untransform(values: Floats, name: str, x: Floats) -> Floats:
    """Transformed `values` back in the units of `x`, the untransformed rows that they stand for."""
    match name:
        case "log":
            return np.exp(values)
        case "log1p":
            return np.expm1(values)
        case "row_total":
            return values * _totals(x)
        case "log_cpm":
            return (np.exp2(values) - 1) * (_totals(x) / MILLION)
        case "snv":
            mean, deviation = _row_moments(x)
            return values * deviation + mean
    return values


def _refuse(cells: Mask, reason: str) -> None:
    if cells.any():
        raise OutOfDomain(reason, np.flatnonzero(cells.any(axis=0)), np.flatnonzero(cells.any(axis=1)))


def _totals(x: Floats) -> Floats:
    _refuse(x < 0, "shares of a row's total need values of 0 or more")
    totals = np.nansum(x, axis=1, keepdims=True)
    if not totals.all():
        raise OutOfDomain("a row whose total is 0 has no shares", rows=np.flatnonzero(totals == 0))
    return totals


def _row_moments(x: Floats) -> tuple[Floats, Floats]:
    flat = ~(np.fmax.reduce(x, axis=1) > np.fmin.reduce(x, axis=1))
    if flat.any():
        raise OutOfDomain("a row that does not vary cannot be normalised", rows=np.flatnonzero(flat))
    return np.nanmean(x, axis=1, keepdims=True), np.nanstd(x, axis=1, ddof=1, keepdims=True)
