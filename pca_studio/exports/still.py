"""A figure as it should be in an image: nothing to click, vectors in place of WebGL, and marks that suit the type."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from pca_studio.blocks import Figure
from pca_studio.recipe import merged

MOST_VECTOR_POINTS = 25_000
_INTERACTIVE = {"sliders": None, "updatemenus": None, "dragmode": None}
# Plotly's lengths in pixels: under any parent, and under the parents named.
_LENGTHS = {"arrowwidth", "standoff", "thickness", "ticklen", "xshift", "yshift", "xgap", "ygap"}
_LENGTHS_UNDER = {"font": {"size"}, "marker": {"size"}, "line": {"width"}, "margin": set("lrtb")}


def still(figure: Figure, magnification: float) -> Figure:
    traces = [_explained(trace) for trace in figure.traces]
    layout = merged(figure.layout, _INTERACTIVE)
    if "sliders" in figure.layout or "updatemenus" in figure.layout:
        layout.pop("margin", None)  # it was their room
    # On the page a neighbouring figure's legend may serve; an image stands alone.
    if sum(trace.get("meta") == "rows" and bool(trace.get("showlegend")) for trace in traces) > 1:
        layout["showlegend"] = True
    if sum(len(trace["x"]) for trace in traces if trace.get("type") == "scattergl") <= MOST_VECTOR_POINTS:
        traces = [trace | {"type": "scatter"} if trace.get("type") == "scattergl" else trace for trace in traces]
    return replace(figure, traces=_magnified(traces, magnification), layout=_magnified(layout, magnification))


def _explained(trace: dict[str, Any]) -> dict[str, Any]:
    shaded = trace.get("meta") == "rows" and "colorbar" in trace.get("marker", {})
    return merged(trace, {"marker": {"showscale": True}}) if shaded else trace


def _magnified(value: Any, factor: float, key: str = "", parent: str = "") -> Any:
    if isinstance(value, Mapping):
        return {name: _magnified(item, factor, name, key) for name, item in value.items()}
    if key in _LENGTHS or key in _LENGTHS_UNDER.get("font" if parent.endswith("font") else parent, ()):
        return value * factor if isinstance(value, Real) else np.asarray(value) * factor
    if isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
        return [_magnified(item, factor, key) for item in value]
    return value
