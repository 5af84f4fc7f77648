"""Charts with one named line per item, read from the top down."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_core.arrays import Floats
from pca_studio.charts import ACCENT, PRIMARY, plain
from pca_studio.exports.labels import wrapped


def list_layout(names: Sequence[object], x_title: str, lines: Floats | None = None, ems: int = 14) -> dict[str, Any]:
    """The axis is numeric, as shortened names may coincide. `lines` are the items' positions, if not 0, 1, 2, ..."""
    lines = np.arange(len(names), dtype=float) if lines is None else lines
    y_axis = {
        "tickvals": lines.tolist(),
        "ticktext": [plain(wrapped(str(name), ems, 1)[0]) for name in names],
        "range": [lines[-1] + 0.7, -0.7],
        "ticks": "",
        "ticklabelstandoff": 4,
        "showgrid": False,
        "zeroline": False,
        "showline": False,
        "fixedrange": True,
    }
    return {"xaxis": {"title": {"text": plain(x_title)}}, "yaxis": y_axis, "showlegend": False, "bargap": 0.28}


def list_height(count: int) -> int:
    return 70 + max(130, count * (24 if count <= 15 else 17))


def bars(names: Sequence[object], values: Floats, digits: str, lines: Floats | None = None) -> dict[str, Any]:
    """Horizontal bars, blue if positive and orange if negative."""
    return {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": np.arange(len(values)) if lines is None else lines,
        "marker": {"color": [ACCENT if value < 0 else PRIMARY for value in values]},
        "hovertext": [plain(name) for name in names],
        "hovertemplate": f"<b>%{{hovertext}}</b><br>%{{x:{digits}}}<extra></extra>",
    }
