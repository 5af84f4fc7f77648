"""Quick signs that a component should not be read as it stands."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pca_core.arrays import Floats
from pca_core.distributions import beta_cdf, chi2_quantile

ONE_ROW_SHARE = 0.4
TWO_ROWS_SHARE = 0.5
CLOSE_RATIO = 1.5
_CHANCE = 0.05


@dataclass(frozen=True)
class Reliance:
    """The one or two rows that a component rests on, and the share of its variance that they supply."""

    component: int
    rows: tuple[int, ...]
    share: float


def row_shares(scores: Floats, weights: Floats | None = None) -> Floats:
    """The share of each component's variance that each row supplies."""
    squares = np.square(scores) if weights is None else np.square(scores) * weights[:, None]
    squares /= squares.sum(axis=0)
    return squares


def reliances(shares: Floats) -> list[Reliance]:
    """Components of which one or two rows supply much, and more than the largest of so many normal rows would."""
    n, found = len(shares), []
    for component in np.flatnonzero(shares.max(axis=0) >= TWO_ROWS_SHARE / 2):
        first, second = (int(row) for row in np.argsort(-shares[:, component], kind="stable")[:2])
        one, other = float(shares[first, component]), float(shares[second, component])
        level = _CHANCE / (component + 1)  # or among many components, some would be blamed by chance
        alone = one >= ONE_ROW_SHARE and _chance_of(one, 1, n) < level
        together = one + other >= TWO_ROWS_SHARE and _chance_of(one + other, 2, n) < level
        if together and (other >= one / 2 or not alone):
            found.append(Reliance(int(component), (first, second), one + other))
        elif alone:
            found.append(Reliance(int(component), (first,), one))
    return found


def close_runs(eigenvalues: Floats, n: int, m: int) -> list[range]:
    """Runs of components, each too close to the next to be told from it. The last run may reach component m + 1."""
    runs: list[range] = []
    for k, (larger, smaller) in enumerate(pairwise(eigenvalues[: m + 1])):
        ratio = larger / smaller
        within_one_error = 1 - 1 / ratio < math.sqrt(2 / n)  # North's rule of thumb
        # Sample eigenvalues repel, so North's rule misses most true ties; Anderson's test of equality catches them.
        may_be_equal = (n - 1) * math.log((ratio + 2 + 1 / ratio) / 4) < chi2_quantile(1 - _CHANCE, 2)
        if within_one_error or (may_be_equal and ratio < CLOSE_RATIO):
            runs.append(range(runs.pop().start if runs and k in runs[-1] else k, k + 2))
    return runs


def _chance_of(share: float, rows: int, n: int) -> float:
    """Grubbs' test, and its like for a pair: a beta tail times the number of ways to choose the rows."""
    if n <= 3 * rows:
        return 1.0
    rest = 1 - share * n / (n - 1) if rows == 1 else 1 - share
    return math.comb(n, rows) * beta_cdf(rest, (n - 1 - rows) / 2, rows / 2)
