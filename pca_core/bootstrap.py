"""Bootstrap intervals for eigenvalues and loadings.

Rows are drawn with replacement, then centred, scaled and decomposed afresh. A draw's components keep the order of
their eigenvalues, and each takes the sign that agrees with the original. Matching or rotating them towards the
original would hide the very instability that is being measured.

An interval is the estimate ± t x the draws' root mean square distance from it. That distance includes their bias,
which makes percentile intervals miss altogether on wide tables, and it needs no draw to be kept.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats
from pca_core.distributions import f_quantile
from pca_core.errors import TooFewRows
from pca_core.model import Model
from pca_core.progress import tracked
from pca_core.scaling import POWERS

FEWEST_ROWS = 10
SAME_DIRECTION = 0.9  # the cosine from which a draw's component counts as the original one again
LEVEL = 0.95
_BUNDLES = 500
_MOST_BUNDLED_COLUMNS = 200
_BATCH_CELLS = 1 << 20
_SINGLE_PRECISION_FROM = 10**7  # multiplications in a draw

# Each takes a count of draws, and gives their eigenvalues (draws x m) and loadings (draws x p x m).
Resampler = Callable[[np.random.Generator, int], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False)
class Intervals:
    eigenvalues_low: Floats  # m
    eigenvalues_high: Floats
    loadings_low: Floats  # p x m
    loadings_high: Floats
    recovered: Floats  # m: the share of draws in which the component came back
    draws: int
    bundled: bool  # random bundles of rows were drawn in place of single rows


def bootstrap(
    model: Model, x: Floats, m: int, weights: Floats | None = None, draws: int | None = None, seed: int = 0
) -> Intervals:
    """95% intervals for the first m components of `model`, which was fitted to x with these weights."""
    if weights is None:
        weights = np.ones(len(x))
    elif not weights.all():
        x, weights = x[weights > 0], weights[weights > 0]
    (n, p), m = x.shape, min(m, model.rank)
    if n < FEWEST_ROWS:
        raise TooFewRows(f"the bootstrap needs {FEWEST_ROWS} rows")
    rng = np.random.default_rng(seed)
    bundled = _in_bundles(n, p)
    resample = _of_bundles(model, x, weights, m, rng) if bundled else _of_rows(model, x, weights, m)
    cells = p * (p if bundled else n)
    draws = draws or (1000 if cost(n, p) <= 200_000 else 200)

    # Errors are nearest to normal on the cube root of a variance and on Fisher's z of a correlation.
    forth, back = (_fisher_z, np.tanh) if model.scaling == "standardize" else (np.positive, np.positive)
    vectors, roots, loadings = model.vectors(m), np.cbrt(model.eigenvalues[:m]), forth(model.loadings(m))
    root_errors, loading_errors, recovered = np.zeros(m), np.zeros((p, m)), np.zeros(m)
    batch = max(1, _BATCH_CELLS // max(cells, _BUNDLES))
    for done in tracked(range(0, draws, batch)):
        drawn_values, drawn_loadings = resample(rng, min(batch, draws - done))
        agreement = np.einsum("dpm,pm->dm", drawn_loadings, vectors)
        drawn_loadings *= np.where(agreement < 0, -1.0, 1.0)[:, None]
        recovered += np.sum(np.abs(agreement) > SAME_DIRECTION * np.sqrt(drawn_values), axis=0)
        root_errors += np.square(np.cbrt(drawn_values) - roots).sum(axis=0)
        loading_errors += np.square(forth(drawn_loadings) - loadings).sum(axis=0)

    t = math.sqrt(f_quantile(LEVEL, 1, (_BUNDLES if bundled else n) - 1))
    root_reach, loading_reach = t * np.sqrt(root_errors / draws), t * np.sqrt(loading_errors / draws)
    return Intervals(
        eigenvalues_low=np.maximum(roots - root_reach, 0) ** 3,
        eigenvalues_high=np.minimum((roots + root_reach) ** 3, p if model.scaling == "standardize" else np.inf),
        loadings_low=back(loadings - loading_reach),
        loadings_high=back(loadings + loading_reach),
        recovered=recovered / draws,
        draws=draws,
        bundled=bundled,
    )


def cost(n: int, p: int) -> int:
    """Roughly the multiplications that one draw takes."""
    return p**3 if _in_bundles(n, p) else n * p * min(n, p)


def _in_bundles(n: int, p: int) -> bool:
    return n > 2 * _BUNDLES and p <= _MOST_BUNDLED_COLUMNS


def _of_rows(model: Model, x: Floats, weights: Floats, m: int) -> Resampler:
    n, p = x.shape
    # An interval needs three digits. Single precision halves the work, and has them if the eigenvalues are alike.
    first, last = model.eigenvalues[[0, m - 1]]
    single = cost(n, p) > _SINGLE_PRECISION_FROM and last > 1e-3 * first and 1e-12 < first < 1e12
    prepared = model.prepare(x).astype(np.float32 if single else float, copy=False)

    def resample(rng: np.random.Generator, count: int) -> tuple[Floats, Floats]:
        shares = _counts(rng, count, n) * weights
        shares /= shares.sum(axis=1, keepdims=True)
        # About a third of the rows are not drawn: leaving them out saves more than half of the work.
        kept = max(m, int(np.count_nonzero(shares, axis=1).max()))
        order = np.argsort(shares == 0, axis=1, kind="stable")[:, :kept]
        rows, shares = prepared[order], np.take_along_axis(shares, order, axis=1).astype(prepared.dtype)
        if model.scaling != "none":
            rows -= shares[:, None] @ rows
        rows *= np.sqrt(shares * model.n / (model.n - 1))[..., None]
        if p <= kept:
            return _decomposed(model, (rows.mT @ rows).astype(float), m)
        if POWERS[model.scaling]:
            rows *= _rescaling(model, np.einsum("dnp,dnp->dp", rows, rows)).astype(rows.dtype)[:, None]
        values, left = _leading(rows @ rows.mT, m)
        return values.astype(float), (left.mT @ rows).astype(float).mT

    return resample


def _of_bundles(model: Model, x: Floats, weights: Floats, m: int, rng: np.random.Generator) -> Resampler:
    """Random bundles of rows are as independent as the rows are, and their sums need only one pass over the table."""
    p = x.shape[1]
    totals, sums, products = np.empty(_BUNDLES), np.empty((_BUNDLES, p)), np.empty((_BUNDLES, p * p))
    for bundle, members in enumerate(np.array_split(rng.permutation(len(x)), _BUNDLES)):
        root = np.sqrt(weights[members])
        rows = model.prepare(x[members]) * root[:, None]
        totals[bundle], sums[bundle], products[bundle] = root @ root, root @ rows, (rows.T @ rows).ravel()

    def resample(rng: np.random.Generator, count: int) -> tuple[Floats, Floats]:
        counts = _counts(rng, count, _BUNDLES)
        counts /= (counts @ totals)[:, None]
        moments, means = (counts @ products).reshape(count, p, p), counts @ sums
        if model.scaling != "none":
            moments -= means[:, :, None] * means[:, None]
        return _decomposed(model, moments * (model.n / (model.n - 1)), m)

    return resample


def _counts(rng: np.random.Generator, count: int, n: int) -> Floats:
    """How often each of n things is picked, in each of `count` draws."""
    picks = rng.integers(n, size=(count, n)) + n * np.arange(count)[:, None]
    return np.bincount(picks.ravel(), minlength=count * n).reshape(count, n).astype(float)


def _decomposed(model: Model, covariances: Floats, m: int) -> tuple[Floats, Floats]:
    if POWERS[model.scaling]:
        factors = _rescaling(model, covariances.diagonal(axis1=1, axis2=2))
        covariances = covariances * factors[:, :, None] * factors[:, None]
    values, vectors = _leading(covariances, m)
    return values, vectors * np.sqrt(values)[:, None]


def _rescaling(model: Model, variances: Floats) -> Floats:
    """What turns prepared columns into a draw's own prepared columns; 0 for one that is constant in the draw."""
    varies = variances > model.variances * 1e-11
    return np.divide(model.variances, variances, out=np.zeros(variances.shape), where=varies) ** POWERS[model.scaling]


def _leading(matrices: Floats, m: int) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrices)
    return np.maximum(values[:, ::-1][:, :m], 0), np.ascontiguousarray(vectors[:, :, ::-1][:, :, :m])


def _fisher_z(r: Floats) -> Floats:
    return np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12))
