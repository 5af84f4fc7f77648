"""Columns that describe the active rows, to colour by, compare or export: the file's own and those made here."""

import pandas as pd

from pca_core.arrays import Floats
from pca_studio import settings
from pca_studio.fit import Fit
from pca_studio.locale import Translator
from pca_studio.study import Study
from pca_studio.subset import positions

OWN_GROUPS = "@groups"


def category_titles(study: Study, t: Translator) -> dict[str, str]:
    """Every grouping on offer: its key, and what to call it."""
    table = study.table
    titles = {
        name: name
        for name, role in study.fit.roles.items()
        if role == "category" or (role == "supplementary" and name in table.texts.columns)
    }
    if study[settings.OWN_GROUPS]:
        titles[OWN_GROUPS] = t("My groups")
    return titles


def category(study: Study, key: str, t: Translator) -> pd.Categorical:
    """Each active row's level, NaN where it has none. Levels are in order of first appearance."""
    if key != OWN_GROUPS:
        return study.cached(_file_category, key)
    levels = pd.Series(t("Other rows"), range(len(study.fit.rows.names)))
    own = study[settings.OWN_GROUPS]
    for group in set(own.values()):
        levels.iloc[positions(study.fit.rows.names, (name for name in own if own[name] == group))] = str(group)
    return _in_order_of_appearance(levels)


def number(study: Study, name: str) -> Floats:
    """A numeric column's values as read, on the active rows."""
    return study.table.numbers[name].to_numpy()[study.fit.rows.positions]


def _file_category(fit: Fit, name: str) -> pd.Categorical:
    return _in_order_of_appearance(fit.table.text(name).iloc[fit.rows.positions])


def _in_order_of_appearance(values: "pd.Series[str]") -> pd.Categorical:
    codes, levels = pd.factorize(values)
    return pd.Categorical.from_codes(codes, pd.Index(levels))
