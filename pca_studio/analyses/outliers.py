"""Which rows are unusual, and why?"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pca_core import fragility
from pca_core import outliers as core
from pca_core.arrays import Floats
from pca_studio import recipe
from pca_studio.analyses import supplementary
from pca_studio.fit import Fit
from pca_studio.locale import Message
from pca_studio.notices import InputError
from pca_studio.study import Data, Study
from pca_studio.subset import positions

LEVEL = recipe.number("outlier_level", 0.95, 0.5, 0.999999)
_MOST_SEARCHED, _LEAST_OWN_SHARE = 10, 0.75


@dataclass(frozen=True, eq=False)
class Outliers:
    """`rows` and `new_rows` hold t2, q, over_t2, over_q and excess: the larger of t2 and q, each over its limit."""

    rows: pd.DataFrame
    new_rows: pd.DataFrame  # supplementary rows; they change neither the limits nor the flags of the others
    limits: core.Limits
    level: float
    _study: Study = field(repr=False)
    _new_values: Floats = field(repr=False)

    def contributions(self, row: object, new: bool = False) -> pd.DataFrame:
        """For each variable of the named row: its value, what the components rebuild, and its parts of t2 and q.

        Values are those after any transform and filling.
        """
        at = positions((self.new_rows if new else self.rows).index, [str(row)])
        if not len(at):
            raise InputError("unknown_row", Message("There is no row named {name}.", name=str(row)))
        study, model = self._study, self._study.model
        values = (self._new_values if new else study.fit.rows.x)[at[:1]]
        parts, rebuilt = core.contributions(model, values, study.m), model.reconstruct(model.scores(values, study.m))
        found = {"value": values[0], "rebuilt": rebuilt[0], "t2": parts.t2[0], "q": parts.q[0]}
        return pd.DataFrame(found, study.fit.variables)


def outliers(study: Study, level: float | None = None, new_rows: Data | None = None) -> Outliers:
    """Hotelling's T² and Q of every row on the kept components, with limits at `level` (by default 0.95).

    `new_rows` is a DataFrame or a file to judge by the same fit; by default, the study's supplementary rows.
    """
    level = float((study if level is None else study.changed(outlier_level=level))[LEVEL])
    names, limits = study.fit.rows.names, core.limits(study.model, study.m, level)
    if new_rows is None:
        new = supplementary.ready_rows(study)
    else:
        table = study.new_table(new_rows)
        new = pd.DataFrame(study.ready(table), table.row_names)
    values = new.to_numpy(float)
    return Outliers(
        _judged(study.cached(_distances, study.m), names, limits.t2_training, limits.q),
        _judged(core.distances(study.model, values, study.m), new.index, limits.t2_new, limits.q),
        limits,
        level,
        study,
        values,
    )


def beyond_chance(study: Study, found: Outliers) -> pd.Index:
    """Rows so far out that one table in twenty of this size would hold any such row by chance; the farthest first."""
    strict = core.limits(study.model, study.m, 1 - 0.05 / (2 * len(found.rows)))
    rows = found.rows
    clear = (rows["t2"] > (strict.t2_training or np.inf)) | (rows["q"] > (strict.q or np.inf))
    return rows["excess"][clear & (rows["excess"] > 1)].sort_values(ascending=False, kind="stable").index


def own_components(study: Study) -> list[fragility.Reliance]:
    """Discarded components that are one row's alone. That row is unlike every other, yet Q may drown it."""
    return [found for found in study.cached(_own_components) if found.component >= study.m]


def _own_components(fit: Fit) -> list[fragility.Reliance]:
    # Late components of a short table belong to single rows by necessity.
    count = min(_MOST_SEARCHED, fit.model.rank, fit.model.n // 4)
    if not count:
        return []
    shares = fragility.row_shares(fit.model.scores(fit.rows.x, count), fit.rows.weights)
    return [one for one in fragility.reliances(shares) if len(one.rows) == 1 and one.share >= _LEAST_OWN_SHARE]


def _distances(fit: Fit, m: int) -> core.Distances:
    return core.distances(fit.model, fit.rows.x, m)


def _judged(found: core.Distances, names: pd.Index, t2_limit: float | None, q_limit: float | None) -> pd.DataFrame:
    t2, q = found.t2 / (t2_limit or np.inf), found.q / (q_limit or np.inf)
    return pd.DataFrame(
        {"t2": found.t2, "q": found.q, "over_t2": t2 > 1, "over_q": q > 1, "excess": np.maximum(t2, q)}, names
    )
