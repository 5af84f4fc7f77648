"""How badly ordinary least squares suffers from predictors that move together."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats
from pca_core.model import Model


@dataclass(frozen=True)
class Conditioning:
    """A matrix's condition number in three norms; infinite if it is singular."""

    one: float
    two: float
    infinity: float


SINGULAR = Conditioning(np.inf, np.inf, np.inf)


def variance_inflation(standardized: Model) -> Floats:
    """Each variable's VIF, 1 / (1 - R² on the others): infinite where the others determine it exactly."""
    squares = np.square(standardized.eigenvectors)
    return np.where(squares.sum(axis=1) > 1 - 1e-10, squares @ (1 / standardized.eigenvalues), np.inf)


def standardized_conditioning(standardized: Model) -> Conditioning:
    """Of the normal equations on standardised variables, whose matrix is the correlation matrix."""
    if standardized.rank < len(standardized.center):
        return SINGULAR
    return _conditioning(_correlation_power(standardized, 1), _correlation_power(standardized, -1))


def raw_conditioning(standardized: Model) -> Conditioning:
    """Of X'X for the variables as they are, with a first column of ones."""
    if standardized.rank < len(standardized.center):
        return SINGULAR
    n, means = standardized.n, standardized.center
    units = np.outer(standardized.scale, standardized.scale) * (n - 1) / n
    matrix = np.pad(_correlation_power(standardized, 1) * units, (1, 0)) + np.outer([1, *means], [1, *means])
    # Inverting X'X itself would lose every digit on data like Longley's; its blocks can be inverted exactly.
    centring = np.vstack([-means, np.eye(len(means))])
    inverse = centring @ (_correlation_power(standardized, -1) / units) @ centring.T
    inverse[0, 0] += 1
    return _conditioning(matrix, inverse)


def component_conditioning(model: Model, m: int) -> Conditioning:
    """Of the normal equations on m scores. Their matrix is diagonal, so the three norms agree."""
    ratio = float(model.eigenvalues[0] / model.eigenvalues[m - 1])
    return Conditioning(ratio, ratio, ratio)


def _correlation_power(standardized: Model, power: int) -> Floats:
    return (standardized.eigenvectors * standardized.eigenvalues**power) @ standardized.eigenvectors.T


def _conditioning(matrix: Floats, inverse: Floats) -> Conditioning:
    """Both are symmetric and positive definite, so the 2-norm is the largest eigenvalue."""
    return Conditioning(
        float(np.linalg.norm(matrix, 1)) * float(np.linalg.norm(inverse, 1)),
        float(np.linalg.eigvalsh(matrix)[-1]) * float(np.linalg.eigvalsh(inverse)[-1]),
        float(np.linalg.norm(matrix, np.inf)) * float(np.linalg.norm(inverse, np.inf)),
    )
