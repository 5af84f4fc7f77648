"""PCA of a table with more rows than columns, from its p x p cross-product. The table is never copied."""

import numpy as np

from pca_core import spectrum
from pca_core.arrays import Floats
from pca_core.columns import sample_rows, spans
from pca_core.model import Model, StoredBasis, signs
from pca_core.progress import tracked
from pca_core.scaling import checked_variances, divisors

BLOCK = 2**19  # cells: a block stays in the cache between the steps that read it
FEWEST_ROWS = 2048  # with many columns, shorter blocks would spend their time adding up p x p matrices


def fit_tall(x: Floats, scaling: str, shares: Floats | None) -> Model:
    """`shares` are row weights with a mean of 1."""
    centred = scaling != "none"
    center, covariance = _moments(x, _shift(x, shares) if centred else None, shares, centred)
    variances = checked_variances(x, center, np.diag(covariance), scaling)
    scale = divisors(variances, scaling)
    live = variances > 0
    if not live.all():
        covariance *= np.outer(live, live)
    values, vectors = spectrum.descending(covariance / scale / scale[:, None])

    if not spectrum.is_trusted(values):
        # The rank is judged on standardised columns, where it cannot depend on their units.
        deviations = np.sqrt(np.where(live, variances, 1.0))
        if scaling != "standardize":
            values, vectors = spectrum.descending(covariance / deviations / deviations[:, None])

        def covariance_along(directions: Floats) -> Floats:
            return _moments(x, center, shares, centred, directions * (live / deviations)[:, None])[1]

        if not spectrum.is_trusted(values):
            spectrum.refine(values, vectors, covariance_along)
            rounding = spectrum.rounding_variances(center * live) / np.square(deviations)
            real = spectrum.is_real(values, rounding @ np.square(vectors))
            values, vectors = values[real], vectors[:, real]
        if scaling != "standardize":
            values, vectors = spectrum.of_factor(values, vectors, deviations * live / scale)

    vectors *= signs(vectors)
    return Model(len(x), scaling, center, scale, variances / np.square(scale), values, StoredBasis(vectors))


def _shift(x: Floats, shares: Floats | None) -> Floats | None:
    """A point near the mean, about which products lose no digits; None if the origin is such a point."""
    if shares is not None:
        return shares @ x / len(x)
    sample = sample_rows(x, 512)
    mean = sample.mean(axis=0)
    return None if len(sample) < len(x) and (np.abs(mean) <= 2 * sample.std(axis=0)).all() else mean


def _moments(
    x: Floats, shift: Floats | None, shares: Floats | None, centred: bool, directions: Floats | None = None
) -> tuple[Floats, Floats]:
    """The mean and covariance matrix of the rows, or of their projections on `directions`, in one pass."""
    n, p = x.shape
    width = p if directions is None else directions.shape[1]
    height = min(n, max(min(BLOCK // p, n // 8), FEWEST_ROWS))
    buffer = np.empty_like(x[:height])
    roots = np.ones(height)
    sums, products, product = np.zeros(width), np.zeros((width, width)), np.empty((width, width))
    for rows in tracked(spans(n, height)):
        block = x[rows]
        if shift is not None:
            block = np.subtract(block, shift, out=buffer[: len(block)])
        if directions is not None:
            block = block @ directions
        if shares is not None:
            roots = np.sqrt(shares[rows])
            block = np.multiply(block, roots[:, None], out=buffer[: len(block), :width])
        sums += roots[: len(block)] @ block
        products += np.matmul(block.T, block, out=product)

    mean = sums / n if centred else np.zeros(width)
    products -= np.outer(sums, mean, out=product)
    products /= n - 1
    return (mean if shift is None or directions is not None else shift + mean), products
