"""The mathematics of PCA Studio, on arrays. It imports numpy and the standard library only."""

from pca_core.errors import (
    BadWeights,
    ConstantColumns,
    CoreError,
    NonFinite,
    NotCovariance,
    OutOfDomain,
    TooFewRows,
)
from pca_core.fitting import fit, fit_matrix
from pca_core.model import Model, signs
from pca_core.pipeline import Pipeline, Steps, fit_pipeline

__all__ = [
    "BadWeights",
    "ConstantColumns",
    "CoreError",
    "Model",
    "NonFinite",
    "NotCovariance",
    "OutOfDomain",
    "Pipeline",
    "Steps",
    "TooFewRows",
    "fit",
    "fit_matrix",
    "fit_pipeline",
    "signs",
]
