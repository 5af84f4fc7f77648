"""The data rebuilt from m components, and what is lost."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Floats, Indices
from pca_studio import settings
from pca_studio.analyses import reconstruction
from pca_studio.analyses.spectra import spectrum
from pca_studio.blocks import Block, Figure, Formula, Heading, Paragraph, Symbol, Tabular, Words
from pca_studio.charts import ACCENT, PRIMARY, plain
from pca_studio.charts.heat import heat_map
from pca_studio.locale import Message, Translator, plural
from pca_studio.sections import formulas
from pca_studio.sections.corners import corner_of, table_size
from pca_studio.sections.section import Section
from pca_studio.study import Study

_MOST_ROWS, _MOST_VARIABLES, _MOST_WAVELENGTHS = 60, 40, 600
_MOST_WORKED = 8  # components


def build(study: Study, t: Translator) -> Iterator[Block]:
    errors, has_rows = reconstruction.reconstruction_errors(study), study.fit.observed is not None
    yield Paragraph(_finding(study, errors, t), "finding")
    if has_rows:
        yield from _data_tables(study, t)
    yield Heading(t("What is lost"))
    yield Paragraph(
        t.sentences(
            t("The sum of squared errors (SSE) of the prepared data is n − 1 times the discarded eigenvalues."),
            t("The textbook divides the data by √(n − 1), so its SSE is the discarded eigenvalues themselves.")
            if study[settings.CONVENTION] == "textbook"
            else "",
            t("Each row counts by its weight.") if has_rows and study.fit.rows.weights is not None else "",
        )
    )
    yield _identity(study, errors)
    yield _error_curve(study, errors, t)
    yield _error_table(errors, t)
    yield _variable_table(study, t)
    yield _row_table(study, t)
    if study.m < study.model.rank:
        yield _residual_map(study, t)
        yield _data_table(study, t, "residual_data", t("Original minus rebuilt"), reconstruction.residuals)


def _finding(study: Study, errors: pd.DataFrame, t: Translator) -> str:
    if study.m == study.model.rank:
        return t("Every component is kept, so the data are rebuilt exactly.")
    lost = 1 - study.communalities
    size = plural(
        "Rebuilt from one component, the data lose {share:.2%} of their variation.",
        "Rebuilt from {n} components, the data lose {share:.2%} of their variation.",
        study.m,
        share=errors["relative"][study.m],
    )
    return t.sentences(t(size), t("{name} loses most: {share:.1%}.", name=lost.idxmax(), share=lost.max()))


def _data_tables(study: Study, t: Translator) -> Iterator[Block]:
    original = _data_table(study, t, "original_data", t("Original data"), reconstruction.original)
    rebuilt = _data_table(study, t, "rebuilt_data", t("Rebuilt data, m = {m}", m=study.m), _rebuilt)
    model = study.model
    transformed = study.fit.rows.pipeline.steps.transform != "none"
    spreads = original.frame.std().fillna(1) if transformed else model.scale * np.sqrt(model.variances)
    formats = {name: formulas.digits(spread or 1) for name, spread in zip(original.frame, spreads, strict=False)}
    note = t("Scores × eigenvectors, taken back to the original units.")
    size = table_size(study.fit.variables)
    yield replace(original, formats=formats, size=size)
    yield replace(rebuilt, formats=formats, size=size, note=note)
    if not transformed and study.m <= _MOST_WORKED:
        name = study.fit.variables[0]
        yield Paragraph(
            t(
                "To rebuild a value, add up score × {weight} over the kept components, then undo the scaling and add "
                "the mean. For {name} in row “{row}”:",
                weight=Message("loading") if study[settings.CONVENTION] == "spss" else Message("eigenvector entry"),
                name=name,
                row=str(study.fit.rows.names[0]),
            )
        )
        yield formulas.rebuilt_value(study, formats[name])


def _rebuilt(study: Study, rows: slice) -> pd.DataFrame:
    return study.reconstruct(rows).set_axis(study.fit.rows.names[rows])


def _data_table(study: Study, t: Translator, key: str, title: str, part: Any) -> Tabular:
    return corner_of(key, title, partial(part, study), study.fit.rows.x.shape, study.table.label or t("Row"))


def _identity(study: Study, errors: pd.DataFrame) -> Formula:
    m, rank, here = study.m, study.model.rank, errors.loc[study.m]
    if m == rank:
        return Formula([Words("SSE"), "=", "0"])
    discarded: list[Any] = [Symbol("λ", str(m + 1))]
    if rank > m + 1:
        discarded = ["(", *discarded, *(["+", "⋯"] if rank > m + 2 else []), "+", Symbol("λ", str(rank)), ")"]
    numbers = [str(study.model.n - 1), "×", f"{here['discarded']:.7g}", "=", f"{here['sse']:.6g}"]
    return Formula([Words("SSE"), "=", "(", Symbol("n"), "−", "1", ")", *discarded, "=", *numbers])


def _error_curve(study: Study, errors: pd.DataFrame, t: Translator) -> Figure:
    measured, total = errors["measured"].dropna(), errors["sse"][0]
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": plain(t("(n − 1) × discarded eigenvalues")),
            "x": errors.index.to_numpy(),
            "y": errors["sse"].to_numpy(),
            "line": {"color": PRIMARY, "width": 2},
            "hovertemplate": "m = %{x}: %{y:.6~g}<extra></extra>",
        },
        {
            "type": "scatter",
            "mode": "markers",
            "name": t("Added up cell by cell"),
            "x": measured.index.to_numpy(),
            "y": measured.to_numpy(),
            "marker": {"color": ACCENT, "size": 8 if len(errors) <= 30 else 5},
            "cliponaxis": False,
            "hovertemplate": "m = %{x}: %{y:.6~g}<extra></extra>",
        },
        # Plotly draws a second axis only if a trace uses it.
        {"type": "scatter", "x": [0], "y": [1], "yaxis": "y2", "opacity": 0, "showlegend": False, "hoverinfo": "skip"},
    ]
    relative = {"overlaying": "y", "side": "right", "tickformat": ".0%", "tickmode": "linear", "dtick": 0.25}
    chosen = {"type": "line", "x0": study.m, "x1": study.m, "yref": "paper", "y0": 0, "y1": 1}
    ticks = {"dtick": 1} if len(errors) <= 15 else {}
    layout = {
        "xaxis": {"title": {"text": t("Components kept, m")}, "showgrid": False, "zeroline": False, **ticks},
        "yaxis": {"title": {"text": t("Sum of squared errors")}, "range": [0, 1.05 * total], "showgrid": False},
        "yaxis2": relative | {"title": {"text": t("Relative error")}, "range": [0, 1.05], "showgrid": False},
        "shapes": [chosen | {"name": "m", "line": {"color": PRIMARY, "width": 1, "dash": "dot"}}],
        "showlegend": True,
    }
    caption = t("The error of the rebuilt data for each number of components. The dotted line marks the chosen m.")
    return Figure("error_curve", t("Error against m"), caption, traces, layout)


def _error_table(errors: pd.DataFrame, t: Translator) -> Tabular:
    titles = {
        "discarded": t("Discarded eigenvalues"),
        "sse": "× (n − 1)",
        "measured": t("SSE, cell by cell"),
        "relative": t("Relative error"),
    }
    digits = ".4f" if 0.1 <= errors["sse"][0] < 1e9 else ".5e"
    formats = dict.fromkeys(titles.values(), digits) | {titles["relative"]: ".2%"}
    frame = errors.dropna(axis=1, how="all").rename(columns=titles)
    note = t.sentences(
        t("Relative error = SSE ÷ total sum of squares."),
        t("Cells are added up for the chosen m and the first few.")
        if 0 < errors["measured"].count() < len(errors)
        else "",
    )
    return Tabular("error_table", t("Errors and discarded eigenvalues"), frame, formats, note, "half")


def _variable_table(study: Study, t: Translator) -> Tabular:
    errors = {"SSE": reconstruction.variable_errors(study), t("Relative error"): 1 - study.communalities.to_numpy()}
    note = t("The largest SSE comes first.")
    if study.fit.observed:
        errors[t("Typical error")] = reconstruction.typical_errors(study)
        note = t.sentences(note, t("The typical error is the root mean square, in the variable’s own units."))
    frame = pd.DataFrame(errors, study.fit.variables.rename(t("Variable")))
    frame = frame.sort_values("SSE", ascending=False, kind="stable")
    formats = {t("Relative error"): ".2%", t("Typical error"): "#.4g"}
    return Tabular("variable_errors", t("Error per variable"), frame, formats, note, "half")


def _row_table(study: Study, t: Translator) -> Tabular:
    rows, exact = study.fit.rows, study.m == study.model.rank
    errors = reconstruction.row_errors(study) * (not exact)
    if rows.weights is not None:
        errors *= rows.weights / rows.weights.mean()
    order = np.argsort(-errors)
    columns = {"SSE": errors[order], t("Share of all error"): errors[order] / (errors.sum() or np.nan)}
    frame = pd.DataFrame(columns, rows.names[order].rename(study.table.label or t("Row")))
    formats = {t("Share of all error"): ".2%" if len(frame) < 1000 else ".4%"}
    return Tabular("row_errors", t("Error per row"), frame, formats, t("The largest SSE comes first."), "half", True)


def _residual_map(study: Study, t: Translator) -> Figure:
    rows, model, variables = study.fit.rows, study.model, study.fit.variables
    at = _largest(reconstruction.row_errors(study), _MOST_ROWS)
    as_spectrum = len(variables) <= _MOST_WAVELENGTHS and spectrum(variables)
    columns = _largest(reconstruction.variable_errors(study), _MOST_WAVELENGTHS if as_spectrum else _MOST_VARIABLES)
    cells = np.ix_(at, columns)
    residuals = (rows.x[cells] - model.center[columns]) / model.scale[columns]
    residuals -= study.plain_scores(study.m)[at] @ model.vectors(study.m)[columns].T
    residuals[np.isnan(rows.raw[np.ix_(at, rows.pipeline.columns[columns])])] = np.nan
    frame = pd.DataFrame(residuals, rows.names[at], variables[columns])
    caption = t.sentences(
        t("Each cell is a value minus its rebuilt value, in standard deviations.")
        if model.scaling == "standardize"
        else t("Each cell is a value minus its rebuilt value, in the units of the prepared data."),
        t("The {n} of {total:,} rows with the largest errors are drawn.", n=len(at), total=len(rows.names))
        if len(at) < len(rows.names)
        else "",
        t("The {n} of {total:,} variables with the largest errors are drawn.", n=len(columns), total=len(variables))
        if len(columns) < len(variables)
        else "",
        t("Missing values are blank.") if np.isnan(residuals).any() else "",
    )
    # The longer side lies along the foot, so that the map suits the shape of a page.
    frame = frame.T if len(at) > len(columns) and len(at) > 12 else frame
    return heat_map("residual_map", t("Residual heat map"), caption, frame, t("Residual"), size="full")


def _largest(errors: Floats, most: int) -> Indices:
    """In the order of the file."""
    return np.sort(np.argpartition(-errors, most)[:most]) if len(errors) > most else np.arange(len(errors))


def _methods(study: Study, t: Translator) -> str:
    return t(
        "The reconstruction error is the sum of squared differences between the prepared data and their "
        "projection on the kept components."
    )


SECTION = Section("reconstruction", Message("Reconstruction"), "method", build, methods=_methods)
