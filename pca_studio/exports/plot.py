"""A Figure block as a complete Plotly figure, laid out for one size."""

import html
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pca_core.arrays import Floats
from pca_studio.blocks import Figure, Label
from pca_studio.exports import labels
from pca_studio.exports.style import FONT, GREY, GRID, INK, PALETTE, plain, printable
from pca_studio.recipe import merged

CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "responsive": True,
    "modeBarButtonsToRemove": ["toImage", "zoomIn2d", "zoomOut2d", "autoScale2d", "select2d"],
}
SCREEN_FONT_SIZE = 12


@dataclass(frozen=True)
class Canvas:
    """Sizes are in CSS pixels, 96 to the inch."""

    width: float
    height: float
    font: str = FONT
    font_size: float = 12
    top: float = 0  # room to leave above the plot, as for a title
    zoom: Mapping[str, Any] = field(default_factory=dict)
    moved: Mapping[str, Sequence[float]] = field(default_factory=dict)


def draw(figure: Figure, canvas: Canvas, selected: Collection[str] = ()) -> dict[str, Any]:
    layout = merged(_base_layout(canvas), figure.layout)
    if figure.labels or figure.equal_axes:
        layout = _fitted(figure, layout, canvas)
    return {"data": [_lit(trace, selected) for trace in figure.traces], "layout": layout}


def _base_layout(canvas: Canvas) -> dict[str, Any]:
    em = canvas.font_size
    axis = {
        "automargin": True,
        "gridcolor": GRID,
        "zerolinecolor": "#c9d1d9",
        "linecolor": GREY,
        "showline": True,
        "ticks": "outside",
        "ticklen": em / 4,
        "tickcolor": GREY,
        "tickfont": {"size": em * 0.92},
        "title": {"standoff": em / 2, "font": {"size": em}},
    }
    return {
        "template": {"layout": {"xaxis": axis, "yaxis": axis, "colorway": PALETTE}},
        "font": {"family": canvas.font, "size": em, "color": INK},
        "margin": {"l": 4.4 * em, "r": em, "t": em + canvas.top, "b": 3.6 * em},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "hovermode": "closest",
        "legend": {"orientation": "h", "x": 0, "y": 1.005, "yanchor": "bottom", "font": {"size": em * 0.92}},
        "modebar": {"orientation": "v", "bgcolor": "rgba(255,255,255,0.85)", "color": "#6b7785", "activecolor": INK},
    }


def _lit(trace: dict[str, Any], selected: Collection[str]) -> dict[str, Any]:
    if not selected or trace.get("meta") != "rows":
        return trace
    chosen = [at for at, name in enumerate(trace["customdata"]) if name in selected]
    if trace.get("type") == "scatter3d":  # it has no selected state
        sizes = np.full(len(trace["customdata"]), 2.0)
        sizes[chosen] = 16
        return merged(trace, {"marker": {"size": sizes}})
    larger = {} if trace.get("type") == "bar" else {"size": 11}
    return trace | {
        "selectedpoints": chosen,
        "selected": {"marker": {"opacity": 1, **larger}},
        "unselected": {"marker": {"opacity": 0.2}},
    }


def _fitted(figure: Figure, layout: dict[str, Any], canvas: Canvas) -> dict[str, Any]:
    """Fix the margins and ranges, so that the pixel of every point is known, and then place the labels."""
    margin = _margins(figure, layout, canvas)
    area = np.maximum([canvas.width - margin["l"] - margin["r"], canvas.height - margin["t"] - margin["b"]], 40.0)
    anchors = np.array([(label.x, label.y) for label in figure.labels], float).reshape(-1, 2)
    arrows = anchors[[label.arrow for label in figure.labels]]
    low, high = _ranges(np.vstack([_points(figure.traces), anchors, arrows * 0]), layout, area, figure.equal_axes)
    fixed: dict[str, Any] = {"margin": margin}
    for at, axis in enumerate(("xaxis", "yaxis")):
        fixed[axis] = {"range": [low[at], high[at]], "automargin": False}
    if figure.equal_axes:
        fixed["yaxis"] |= {"scaleanchor": "x", "scaleratio": 1}
    if figure.labels:
        marks = _points([trace for trace in figure.traces if "markers" in trace.get("mode", "")])
        shafts = (arrows[:, None] * np.linspace(0.1, 1, 14)[:, None]).reshape(-1, 2)
        pixels = [(points - low) / (high - low) * area for points in (anchors, marks, shafts)]
        placed = _annotations(figure.labels, pixels[0], np.vstack(pixels[1:]), area, canvas.font_size * 0.88)
        fixed["annotations"] = [*layout.get("annotations", ()), *placed]
    return merged(layout, fixed)


def _margins(figure: Figure, layout: Mapping[str, Any], canvas: Canvas) -> dict[str, float]:
    margin, em = dict(layout["margin"]), canvas.font_size
    if any(trace.get("marker", {}).get("showscale") for trace in figure.traces):
        margin["r"] += 6 * em
    entries = [html.unescape(trace.get("name", "")) for trace in figure.traces if trace.get("showlegend", True)]
    if layout.get("showlegend", len(entries) > 1) and entries:
        widths = [labels.text_width(entry, em * 0.92) + 45 for entry in entries]
        room = canvas.width - margin["l"] - margin["r"]
        # Plotly sets entries that need several lines in columns as wide as the widest.
        lines = 1 if sum(widths) <= room else math.ceil(len(widths) / max(1, room // max(widths)))
        margin["t"] += min(lines * max(19, 1.3 * em + 3), canvas.height / 2)
    return margin


def _points(traces: Sequence[Mapping[str, Any]]) -> Floats:
    parts = [np.column_stack([np.asarray(trace[axis], float) for axis in "xy"]) for trace in traces if "y" in trace]
    points = np.vstack([np.empty((0, 2)), *parts])
    return points[np.isfinite(points).all(axis=1)]


def _ranges(points: Floats, layout: Mapping[str, Any], area: Floats, equal: bool) -> tuple[Floats, Floats]:
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.zeros(2))
    padding = np.where(high > low, high - low, 10) * 0.09
    low, high = low - padding, high + padding
    for at, axis in enumerate(("xaxis", "yaxis")):
        low[at], high[at] = layout.get(axis, {}).get("range", (low[at], high[at]))
    if equal:
        middle, span = (low + high) / 2, area * ((high - low) / area).max()
        low, high = middle - span / 2, middle + span / 2
    return low, high


def _annotations(
    wanted: Sequence[Label], pixels: Floats, marks: Floats, area: Floats, size: float
) -> list[dict[str, Any]]:
    annotations = [_arrow(label, size) for label in wanted if label.arrow]
    in_view = ((pixels >= 0) & (pixels <= area)).all(axis=1)
    shown = [label for label, visible in zip(wanted, in_view, strict=True) if visible]
    if not shown:
        return annotations
    texts = [labels.wrapped(printable(label.text)) for label in shown]
    sizes = np.array(
        [
            (max(labels.text_width(line, size) for line in lines), len(lines) * size * labels.LINE_HEIGHT)
            for lines in texts
        ]
    )
    outward = np.array([(label.x, label.y) if label.arrow else (0, 0) for label in shown], float)
    outward /= np.maximum(np.hypot(*outward.T), 1e-300)[:, None]
    offsets = labels.place(pixels[in_view], sizes, area, marks, outward)
    for label, lines, offset, extent in zip(shown, texts, offsets, sizes, strict=True):
        if not np.isnan(offset[0]):
            far = np.hypot(*np.maximum(np.abs(offset) - extent / 2, 0)) > 8
            annotations.append(
                {
                    "name": "label",
                    "x": label.x,
                    "y": label.y,
                    "text": "<br>".join(map(plain, lines)),
                    "font": {"size": size, "color": label.colour or INK},
                    "ax": round(offset[0], 1),
                    "ay": round(-offset[1], 1),
                    "arrowhead": 0,
                    "arrowwidth": 0.6,
                    "arrowcolor": "#8a96a3" if far else "rgba(0,0,0,0)",
                    "standoff": 3,
                    "borderpad": 0,
                    "borderwidth": 0,
                }
            )
    return annotations


def _arrow(label: Label, size: float) -> dict[str, Any]:
    tail = {"ax": 0, "ay": 0, "axref": "x", "ayref": "y"}
    head = {"arrowhead": 2, "arrowsize": 1.1, "arrowwidth": size / 7.5, "arrowcolor": label.colour or INK}
    return {"name": "arrow", "x": label.x, "y": label.y, "text": "", **tail, **head}
