"""Why data cannot be analysed. Errors carry positions, so that a caller who knows the names can show them."""

from collections.abc import Iterable
from typing import SupportsInt

import numpy as np

from pca_core.arrays import Mask


class CoreError(ValueError):
    """Data that a method cannot use. `columns` and `rows` are the positions at fault, where there are any."""

    def __init__(
        self, message: str = "", columns: Iterable[SupportsInt] = (), rows: Iterable[SupportsInt] = ()
    ) -> None:
        super().__init__(message)
        self.columns = tuple(int(column) for column in columns)
        self.rows = tuple(int(row) for row in rows)

    @classmethod
    def raise_for(cls, cells: Mask, message: str) -> None:
        """Raise this error, with their rows and columns, if any `cells` are marked."""
        if cells.any():
            raise cls(message, np.flatnonzero(cells.any(axis=0)), np.flatnonzero(cells.any(axis=1)))


class ConstantColumns(CoreError):
    """Columns that do not vary cannot be scaled, and a table in which nothing varies has no components."""


class NonFinite(CoreError):
    """Values are missing, infinite, or so large that their squares are."""


class TooFewRows(CoreError):
    """A variance needs two rows."""


class BadWeights(CoreError):
    """Row weights must be finite and not negative, and two at least must be positive."""


class NotCovariance(CoreError):
    """A matrix is not square, symmetric and positive semidefinite."""


class OutOfDomain(CoreError):
    """A transform is undefined for some values, such as the logarithm of zero."""
