"""Preparation and fit as one object, so that new rows take the same steps as the training rows."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats, Indices
from pca_core.errors import ConstantColumns, TooFewRows
from pca_core.fitting import fit
from pca_core.model import Model
from pca_core.transforms import transform, untransform


@dataclass(frozen=True)
class Steps:
    transform: str = "none"
    most_variable: int | None = None
    fill: str = "pca"
    scaling: str = "standardize"


@dataclass(frozen=True, eq=False)
class Pipeline:
    steps: Steps
    columns: Indices
    constant: Indices
    model: Model
    means: Floats

    def ready(self, x: Floats) -> Floats:
        x = transform(np.asarray(x, dtype=float), self.steps.transform)[:, self.columns]
        return np.where(np.isnan(x), self.means, x)

    def original_units(self, ready: Floats, x: Floats) -> Floats:
        return untransform(ready, self.steps.transform, x)


def fit_pipeline(x: Floats, steps: Steps, weights: Floats | None = None) -> tuple[Pipeline, Floats]:
    if len(x) < 2:
        raise TooFewRows("PCA needs at least 2 rows")
    x = transform(np.asarray(x, dtype=float), steps.transform)
    varies = np.fmax.reduce(x) > np.fmin.reduce(x)
    columns, constant = np.flatnonzero(varies), np.flatnonzero(~varies)
    if not len(columns):
        raise ConstantColumns("no column varies", constant)
    if steps.most_variable:
        columns = np.sort(columns[np.argsort(-np.nanvar(x[:, columns], axis=0))[: steps.most_variable]])
    x = x[:, columns]
    means = np.nanmean(x, axis=0)
    x = np.where(np.isnan(x), means, x)
    return Pipeline(steps, columns, constant, fit(x, steps.scaling, weights), means), x
