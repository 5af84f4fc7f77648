"""PCA of a table with no more rows than columns, from its n x n Gram matrix."""

import numpy as np

from pca_core import spectrum
from pca_core.arrays import Floats
from pca_core.columns import spans
from pca_core.model import Model, signs
from pca_core.progress import tracked
from pca_core.scaling import checked_variances, divisors

BLOCK = 2**24  # cells


class RowBasis:
    """Eigenvectors as combinations of the prepared rows. Forming them all would cost more than the fit."""

    def __init__(self, prepared: Floats, combinations: Floats, refined: bool) -> None:
        self._prepared = prepared
        self._combinations = combinations
        self._refined = refined
        self._known = np.empty((prepared.shape[1], 0))

    def leading(self, m: int) -> Floats:
        known = self._known
        if m > known.shape[1]:
            known = (self._combinations[:, :m].T @ self._prepared).T
            if self._refined:  # dividing by a tiny singular value magnifies traces of the earlier vectors
                known = np.linalg.qr(known)[0]
            known *= signs(known)
            self._known = known
        return known[:, :m]


def fit_wide(x: Floats, scaling: str, shares: Floats | None) -> Model:
    """`shares` are row weights with a mean of 1."""
    n, p = x.shape
    centred = scaling != "none"
    center, variances, prepared = _deviations(x, shares, centred)
    variances = checked_variances(x, center, variances, scaling)
    scale = divisors(variances, scaling)
    factors = (variances > 0) / scale
    if (factors != 1).any():
        prepared *= factors

    blocks = (prepared[:, columns] for columns in tracked(spans(p, max(BLOCK // n, n))))
    values, vectors = spectrum.descending(sum(block @ block.T for block in blocks) / (n - 1))
    rank = n - centred
    refined = not spectrum.is_trusted(values[:rank])
    if refined:

        def gram_along(directions: Floats) -> Floats:
            projected = directions.T @ prepared
            return projected @ projected.T / (n - 1)

        spectrum.refine(values, vectors, gram_along)
        rounding = spectrum.rounding_variances(center * (variances > 0)) * np.square(factors)
        # The rounding of all columns spreads over n - 1 directions, but that of the worst may fall on one.
        rank = min(rank, int(spectrum.is_real(values, rounding.sum() / (n - 1) + rounding.max()).sum()))

    values = values[:rank]
    basis = RowBasis(prepared, vectors[:, :rank] / np.sqrt(values * (n - 1)), refined)
    return Model(n, scaling, center, scale, variances / np.square(scale), values, basis)


def _deviations(x: Floats, shares: Floats | None, centred: bool) -> tuple[Floats, Floats, Floats]:
    """The centre, the variances, and a copy of the table that is centred and weighted."""
    n, p = x.shape
    averaging = np.full(n, 1 / n) if shares is None else shares / n
    center = averaging @ x if centred else np.zeros(p)
    deviations = x - center
    if centred:
        # The mean of large numbers is itself rounded. Its error shows as the mean of the deviations.
        error = averaging @ deviations
        center += error
        if (np.abs(error) > 1e-14 * np.abs(deviations[:8]).max(axis=0)).any():
            deviations -= error
    if shares is not None:
        deviations *= np.sqrt(shares)[:, None]
    return center, np.einsum("ij,ij->j", deviations, deviations) / (n - 1), deviations
