"""Transforms that act on each row alone. Gaps (NaN) stay gaps."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.columns import observed_means
from pca_core.errors import OutOfDomain

TRANSFORMS = ("none", "log", "log1p", "row_total", "log_cpm", "snv")
MILLION = 1e6


@dataclass(frozen=True, eq=False)
class Transform:
    """One of TRANSFORMS.

    A row's total, mean and spread would be biased by leaving its gaps out: without its main ingredient, a mixture's
    other shares would double. For these statistics alone, gaps follow the typical training row, fitted to the rest.
    """

    name: str
    typical_row: Floats

    def apply(self, x: Floats) -> Floats:
        """The transformed rows; `x` itself for "none"."""
        match self.name:
            case "log":
                OutOfDomain.raise_for(x <= 0, "the logarithm needs values above 0")
                return np.log(x)
            case "log1p":
                OutOfDomain.raise_for(x <= -1, "log(1 + x) needs values above -1")
                return np.log1p(x)
            case "row_total":
                return x / self._totals(x)
            case "log_cpm":
                return np.log2(x * (MILLION / self._totals(x)) + 1)
            case "snv":
                mean, deviation = self._moments(x)
                return (x - mean) / deviation
        return x

    def undo(self, values: Floats, x: Floats) -> Floats:
        """Transformed `values` in the units of `x`, the whole untransformed rows that they stand for."""
        match self.name:
            case "log":
                return np.exp(values)
            case "log1p":
                return np.expm1(values)
            case "row_total":
                return values * self._totals(x)
            case "log_cpm":
                return (np.exp2(values) - 1) * (self._totals(x) / MILLION)
            case "snv":
                mean, deviation = self._moments(x)
                return values * deviation + mean
        return values

    def _totals(self, x: Floats) -> Floats:
        OutOfDomain.raise_for(x < 0, "shares of a row's total need values of 0 or more")
        totals = x.sum(axis=1)
        gappy = np.isnan(totals)
        if gappy.any():
            covered = ~np.isnan(x[gappy]) @ self.typical_row
            totals[gappy] = np.nansum(x[gappy], axis=1) * self.typical_row.sum() / np.where(covered, covered, np.nan)
        if not totals.all():
            raise OutOfDomain("a row whose total is 0 has no shares", rows=np.flatnonzero(totals == 0))
        return totals[:, None]

    def _moments(self, x: Floats) -> tuple[Floats, Floats]:
        flat = np.fmax.reduce(x, axis=1) == np.fmin.reduce(x, axis=1)
        if flat.any():
            raise OutOfDomain("a row that does not vary cannot be normalised", rows=np.flatnonzero(flat))
        gaps = np.isnan(x)
        if gaps.any():
            x = np.where(gaps, _line_through(self.typical_row, x, gaps), x)
            x[gaps.all(axis=1)] = np.nan
        return x.mean(axis=1, keepdims=True), x.std(axis=1, ddof=1, keepdims=True)


def learn_transform(x: Floats, name: str) -> Transform:
    if name not in TRANSFORMS:
        raise ValueError(f"transform must be one of {', '.join(TRANSFORMS)}, not {name!r}")
    uses_whole_rows = name in ("row_total", "log_cpm", "snv")
    return Transform(name, observed_means(x) if uses_whole_rows else np.empty(0))


def _line_through(typical_row: Floats, x: Floats, gaps: Mask) -> Floats:
    """For each row, the offset and multiple of `typical_row` that best fits its known cells."""
    typical = typical_row - observed_means(np.where(gaps, np.nan, typical_row).T)[:, None]
    means = observed_means(x.T)[:, None]
    spread = np.square(typical).sum(axis=1, where=~gaps, keepdims=True)
    agreement = (typical * (x - means)).sum(axis=1, where=~gaps, keepdims=True)
    return means + typical * np.divide(agreement, spread, out=np.zeros_like(spread), where=spread > 0)
