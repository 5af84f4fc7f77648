"""Bars of the rows or variables that supply most of a component."""

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_studio.blocks import Figure
from pca_studio.charts import ACCENT, PRIMARY, plain
from pca_studio.charts.heat import name_axis
from pca_studio.locale import Translator

_MOST_BARS = 15


def share_bars(
    key: str, component: str, shares: Floats, names: pd.Index, t: Translator, of_rows: bool = False
) -> Figure:
    count, even = min(_MOST_BARS, len(shares)), 1 / len(shares)
    top = np.argpartition(-shares, range(count))[:count]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": shares[top],
        "y": [plain(name) for name in names[top]],
        "marker": {"color": PRIMARY},
        "hovertemplate": "%{y}: %{x:.2%}<extra></extra>",
        **({"meta": "rows", "customdata": [str(name) for name in names[top]]} if of_rows else {}),
    }
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": even, "x1": even}
    layout = {
        "xaxis": {"title": {"text": plain(t("Share of {component}", component=component))}, "tickformat": ".3~%"},
        "yaxis": name_axis(names[top], 19, 1) | {"autorange": "reversed"},
        "shapes": [line | {"line": {"color": ACCENT, "width": 1.5, "dash": "dash"}}],
        "showlegend": False,
    }
    caption = t.sentences(
        t("The part of the component’s variance that each row supplies.")
        if of_rows
        else t("The part of the component’s variance that each variable supplies."),
        t("The dashed line marks equal shares."),
        t("The largest {n} of {total:,} are drawn.", n=count, total=len(shares)) if count < len(shares) else "",
    )
    title = t("Rows’ shares of {component}" if of_rows else "Variables’ shares of {component}", component=component)
    return Figure(key, title, caption, [trace], layout, height=min(380, 150 + 26 * count))
