"""Supplementary rows and variables: projected without changing the fit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_studio import settings, tables
from pca_studio.notices import InputError
from pca_studio.study import Study


def marked_rows(study: Study) -> pd.DataFrame:
    """The file's own supplementary rows, prepared as the active rows were."""
    table, at = study.table, study.fit.rows.supplementary
    return _prepared(study, replace(table, numbers=table.numbers.iloc[at], row_names=table.row_names[at]))


def new_rows(study: Study) -> pd.DataFrame:
    return _prepared(study, study.source.attached(study.recipe, settings.NEW_ROWS))


def row_scores(study: Study, components: Sequence[int]) -> pd.DataFrame:
    """Scores of all supplementary rows that can be projected; their own section says why others cannot."""
    parts = []
    for rows in (marked_rows, new_rows):
        with suppress(InputError):
            if len(ready := rows(study)):
                parts.append(pd.DataFrame(study.scores_on(components, ready.to_numpy()), ready.index))
    return pd.concat(parts) if parts else pd.DataFrame(np.empty((0, len(components))))


def marked_variables(study: Study) -> pd.DataFrame:
    """The file's own supplementary numeric columns, on the active rows."""
    numbers = study.table.numbers
    names = [name for name, role in study.fit.roles.items() if role == "supplementary" and name in numbers.columns]
    return numbers[names].iloc[study.fit.rows.positions]


def new_variables(study: Study) -> pd.DataFrame:
    other = study.source.attached(study.recipe, settings.NEW_VARIABLES)
    if other is None:
        return pd.DataFrame()
    joined = tables.join_annotations(study.table, other).numbers
    return joined.drop(columns=study.table.numbers.columns).iloc[study.fit.rows.positions]


def variable_loadings(study: Study, components: Sequence[int]) -> pd.DataFrame:
    """Loadings of all supplementary variables, scaled as the active ones: a copy of one lands on it."""
    loadings: dict[str, Floats] = {}
    for variables in (marked_variables, new_variables):
        with suppress(InputError):
            for name, values in variables(study).items():
                loadings[str(name)] = _loading(study, values.to_numpy(), components)
    return pd.DataFrame(list(loadings.values()), pd.Index(loadings), range(len(components))).dropna()


def _prepared(study: Study, table: tables.Table | None) -> pd.DataFrame:
    if table is None or not len(table.row_names):
        return pd.DataFrame(columns=study.fit.variables, dtype=float)
    return pd.DataFrame(study.ready(table), table.row_names, study.fit.variables)


def _loading(study: Study, values: Floats, components: Sequence[int]) -> Floats:
    known = ~np.isnan(values)
    if known.sum() < 3 or np.ptp(values[known]) == 0:
        return np.full(len(components), np.nan)
    weights = study.fit.rows.weights
    both = np.column_stack([values, study.scores_on(components)])[known]
    covariance = np.cov(both, rowvar=False, aweights=None if weights is None else weights[known])
    deviations = np.sqrt(np.diag(covariance))
    power = {"standardize": 0.0, "pareto": 0.5}.get(study.model.scaling, 1.0)
    return covariance[0, 1:] / (deviations[0] * deviations[1:]) * deviations[0] ** power
