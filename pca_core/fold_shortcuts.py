"""The same predictions as refitting without a fold, by taking the fold's rows out of sums over all rows.

Subtraction and cross-products lose digits in known cases. There a shortcut answers None, and the fold is refitted.
"""

import numpy as np

from pca_core.arrays import Floats, Indices
from pca_core.model import Model
from pca_core.scaling import POWERS

LEAST_VARIANCE_LEFT = 1e-3  # of a column, once the fold is taken out
LEAST_EIGENVALUE = 1e-8  # relative to the first


class Shortcut:
    """What both shapes of table share: each fold's own means and scaling."""

    def __init__(self, model: Model, x: Floats, y: Floats, weights: Floats, most: int) -> None:
        self.model, self.weights, self.most = model, weights, most
        self.z = model.prepare(x)
        self.mean_response = weights @ y / len(y)
        self.y = y - self.mean_response
        self.sums = weights @ self.z
        self.squares = np.einsum("i,ij,ij->j", weights, self.z, self.z)
        self.response_sum, self.response_squares = weights @ self.y, weights @ self.y**2

    def predict(self, held: Indices) -> Floats | None:
        """The `held` rows' predictions with 0 to `most` components."""
        z, y, weights = self.z[held], self.y[held], self.weights[held]
        size = len(self.z) - weights.sum()
        if size < LEAST_VARIANCE_LEFT * len(self.z):
            return None
        means, mean_response = (self.sums - weights @ z) / size, (self.response_sum - weights @ y) / size
        response_left = self.response_squares - weights @ y**2 - size * mean_response**2
        if response_left < LEAST_VARIANCE_LEFT * self.response_squares:
            return None
        factors = self._rescaling(held, self.squares - weights @ z**2 - size * means**2)
        gains = None if factors is None else self._gains(held, size, means, mean_response, factors)
        if gains is None:
            return None
        predicted = np.zeros((len(held), self.most + 1))
        np.cumsum(gains, axis=1, out=predicted[:, 1:])
        return predicted + (self.mean_response + mean_response)

    def _rescaling(self, held: Indices, squares: Floats) -> Floats | None:
        """What turns each prepared column into the fold's own, up to one common factor; 0 for a constant column."""
        faded = squares <= LEAST_VARIANCE_LEFT * self.squares
        if faded.any() and np.ptp(np.delete(self.z[:, faded], held, axis=0), axis=0).any():
            return None
        left = np.divide(squares, self.squares, out=np.ones_like(squares), where=~faded)
        return np.where(faded, 0, left ** -POWERS[self.model.scaling])

    def _leading(self, matrix: Floats) -> tuple[Floats, Floats] | None:
        values, vectors = np.linalg.eigh(matrix)
        values, vectors = values[::-1][: self.most], vectors[:, ::-1][:, : self.most]
        return (values, vectors) if values[-1] > LEAST_EIGENVALUE * values[0] > 0 else None

    def _gains(self, held: Indices, size: float, means: Floats, mean_response: float, factors: Floats) -> Floats | None:
        """What each component adds to each held row's prediction."""
        raise NotImplementedError


class TallShortcut(Shortcut):
    """Works on the cross-products of the columns."""

    def __init__(self, model: Model, x: Floats, y: Floats, weights: Floats, most: int) -> None:
        super().__init__(model, x, y, weights, most)
        self.products = _weighted_products(self.z, weights)
        self.with_response = (weights * self.y) @ self.z

    def _gains(self, held: Indices, size: float, means: Floats, mean_response: float, factors: Floats) -> Floats | None:
        z, weights = self.z[held], self.weights[held]
        products = self.products - _weighted_products(z, weights) - size * np.outer(means, means)
        leading = self._leading(products * np.outer(factors, factors))
        if leading is None:
            return None
        values, vectors = leading
        directions = vectors * factors[:, None]
        with_response = self.with_response - (weights * self.y[held]) @ z - size * mean_response * means
        return (z - means) @ (directions * (with_response @ directions / values))


class WideShortcut(Shortcut):
    """Works on the cross-products of the rows."""

    def __init__(self, model: Model, x: Floats, y: Floats, weights: Floats, most: int) -> None:
        super().__init__(model, x, y, weights, most)
        self.unscaled = self.z @ self.z.T if model.scaling == "center" else None

    def _gains(self, held: Indices, size: float, means: Floats, mean_response: float, factors: Floats) -> Floats | None:
        products = self.unscaled
        if products is None or not factors.all():
            scaled = self.z * factors
            products = scaled @ scaled.T
        kept = np.delete(np.arange(len(self.z)), held)
        shares, roots = self.weights[kept] / size, np.sqrt(self.weights[kept])
        products = products[:, kept] - shares @ products[np.ix_(kept, kept)]
        products = (products - (products @ shares)[:, None]) * roots
        leading = self._leading(products[kept] * roots[:, None])
        if leading is None:
            return None
        values, vectors = leading
        return products[held] @ (vectors * ((roots * (self.y[kept] - mean_response)) @ vectors / values))


def shortcut(model: Model, x: Floats, y: Floats, weights: Floats, most: int) -> Shortcut | None:
    """For a complete table `x`, its model, and weights that average 1. Uncentred models have no shortcut."""
    if model.scaling == "none":
        return None
    return (TallShortcut if x.shape[1] < len(x) else WideShortcut)(model, x, y, weights, most)


def _weighted_products(z: Floats, weights: Floats) -> Floats:
    weighted = z * np.sqrt(weights)[:, None]
    return weighted.T @ weighted
