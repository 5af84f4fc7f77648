"""PERMANOVA on Euclidean distances, whose sums of squares follow from group sums: no n x n matrix is needed."""

import math
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats, Indices
from pca_core.associations import with_category
from pca_core.columns import spans
from pca_core.errors import CoreError
from pca_core.progress import tracked

_BATCH_CELLS = 1 << 22
_ROWS_AT_ONCE = 4096
_FEW_GROUPS = 24
_LARGE_TABLE = 1_000_000


class NoReplicates(CoreError):
    """A comparison needs two groups, and rows that differ, two of them at least in one group."""


@dataclass(frozen=True)
class Permanova:
    f: float
    r2: float  # the share of all variation that lies between the groups
    df_between: int
    df_within: int
    p_value: float
    permutations: int
    smallest_p: float  # what these group sizes and this many permutations can give at best
    spread_p_value: float  # do the groups differ in distance from their own centres? NaN if that cannot be tested


def permanova(points: Floats, codes: Indices, permutations: int | None = None, seed: int = 0) -> Permanova:
    """Do the groups' centres differ more than shuffled labels make them? The code -1 leaves a row out."""
    points = points[codes >= 0]
    _, labels, sizes = np.unique(codes[codes >= 0], return_inverse=True, return_counts=True)
    n, k = len(labels), len(sizes)
    if not 1 < k < n or not np.ptp(points, axis=0).any():
        raise NoReplicates("too few groups, or too few different rows")
    points -= points.mean(axis=0)
    if points.shape[1] > n:
        points = np.transpose(np.linalg.qr(points.T, mode="r"))  # the same distances in n columns
    permutations = permutations or (999 if points.size <= _LARGE_TABLE else 199)

    sums = _group_sums(points, labels[None], k)
    between = float(_between(sums, sizes)[0])
    # Labels are shuffled among the rows as they stand, so the names of the groups cannot change the p-value.
    rng, batch, as_large = np.random.default_rng(seed), _permutations_at_once(n, k), 0
    compact = np.min_scalar_type(k)
    for done in tracked(range(0, permutations, batch)):
        shuffled = np.array([rng.permutation(labels).astype(compact) for _ in range(min(batch, permutations - done))])
        as_large += int(np.sum(_between(_group_sums(points, shuffled, k), sizes) >= between * (1 - 1e-10)))

    points -= (sums[0] / sizes[:, None])[labels]
    squares = np.einsum("ij,ij->i", points, points)
    within = float(squares.sum())
    return Permanova(
        f=between / within * (n - k) / (k - 1) if within else math.inf,
        r2=between / (between + within),
        df_between=k - 1,
        df_within=n - k,
        p_value=(as_large + 1) / (permutations + 1),
        permutations=permutations,
        smallest_p=max(1 / (permutations + 1), _chance_of_same_groups(sizes)),
        spread_p_value=_spread_test(squares, labels, sizes),
    )


def _permutations_at_once(n: int, k: int) -> int:
    """Enough to share each pass over the points, and few enough to report progress."""
    return max(1, min(_BATCH_CELLS // (min(n, _ROWS_AT_ONCE) * min(k, _FEW_GROUPS)), 8 * _BATCH_CELLS // n))


def _group_sums(points: Floats, labellings: Indices, k: int) -> Floats:
    """labellings x groups x columns. The points are centred, so the last group's sum follows from the others."""
    count, n = labellings.shape
    if k > _FEW_GROUPS:
        columns = np.arange(points.shape[1])
        cells = ((labels[:, None].astype(np.intp) * len(columns) + columns).ravel() for labels in labellings)
        return np.reshape([np.bincount(cell, points.ravel()) for cell in cells], (count, k, -1))
    sums = np.zeros((count, k - 1, points.shape[1]))
    for rows in spans(n, _ROWS_AT_ONCE):
        members = labellings[:, None, rows] == np.arange(k - 1, dtype=labellings.dtype)[:, None]
        sums += (members.reshape(count * (k - 1), -1).astype(float) @ points[rows]).reshape(sums.shape)
    return np.concatenate([sums, -sums.sum(axis=1, keepdims=True)], axis=1)


def _between(sums: Floats, sizes: Indices) -> Floats:
    return np.square(sums).sum(axis=2) @ (1 / sizes)


def _chance_of_same_groups(sizes: Indices) -> float:
    """The chance that a shuffle rebuilds the observed groups, under whatever names."""
    orders = np.concatenate([sizes, np.unique(sizes, return_counts=True)[1]])
    return math.exp(sum(math.lgamma(size + 1) for size in orders) - math.lgamma(sizes.sum() + 1))


def _spread_test(squares: Floats, labels: Indices, sizes: Indices) -> float:
    """ANOVA of the distances to the group centres, corrected for a small group's nearness to its own centre."""
    size = sizes[labels]
    distances = np.sqrt(squares * size / np.maximum(size - 1, 1))
    # The two rows of a pair are always equally far from their centre, which would feign certainty.
    return float(with_category(distances[:, None], np.where(size > 2, labels, -1)).p_values[0])
