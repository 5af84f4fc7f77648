"""Fitting a Model to a table, or to a correlation or covariance matrix."""

import numpy as np
from numpy.typing import ArrayLike

from pca_core.errors import BadWeights, ConstantColumns, NonFinite, NotCovariance, TooFewRows
from pca_core.model import Model, StoredBasis, signs

POWERS = {"standardize": 0.5, "pareto": 0.25, "center": 0.0, "none": 0.0}


def fit(x: ArrayLike, scaling: str = "standardize", weights: ArrayLike | None = None) -> Model:
    x = np.asarray(x, dtype=float)
    n = len(x)
    if n < 2:
        raise TooFewRows("PCA needs at least 2 rows")
    bad = ~np.isfinite(x)
    if bad.any():
        raise NonFinite("missing or infinite values", np.flatnonzero(bad.any(0)), np.flatnonzero(bad.any(1)))
    w = np.ones(n) if weights is None else np.asarray(weights, dtype=float)
    if not (np.isfinite(w) & (w >= 0)).all() or np.count_nonzero(w) < 2:
        raise BadWeights("bad weights", rows=np.flatnonzero(~(np.isfinite(w) & (w >= 0))))
    w = w / w.sum()
    center = np.zeros(x.shape[1]) if scaling == "none" else x[0] + w @ (x - x[0])
    z = (x - center) * np.sqrt(w * n / (n - 1))[:, None]
    variances = np.square(z).sum(axis=0)
    if not variances.any() or (POWERS[scaling] and not variances.all()):
        raise ConstantColumns("constant columns", np.flatnonzero(variances == 0))
    scale = variances ** POWERS[scaling]
    _, s, vt = np.linalg.svd(z / scale, full_matrices=False)
    rank = min(int((s > s[0] * 1e-12).sum()), n - (scaling != "none"))
    v = vt[:rank].T
    return Model(n, scaling, center, scale, variances / scale**2, s[:rank] ** 2, StoredBasis(v * signs(v)))


def fit_matrix(matrix: ArrayLike, n: int, scaling: str = "standardize") -> Model:
    matrix = np.asarray(matrix, dtype=float)
    if matrix.shape[0] != matrix.shape[1] or not np.allclose(matrix, matrix.T):
        raise NotCovariance("the matrix is not symmetric")
    scale = np.diag(matrix) ** POWERS[scaling]
    values, v = np.linalg.eigh(matrix / np.outer(scale, scale))
    keep = np.flatnonzero(values > values[-1] * 1e-12)[::-1]
    v = v[:, keep]
    variances = np.diag(matrix) / scale**2
    return Model(n, scaling, np.zeros(len(v)), scale, variances, values[keep], StoredBasis(v * signs(v)))
