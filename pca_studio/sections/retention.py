"""How many components? Four rules side by side, each adoptable in a click."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.retention import PERCENTILE, Chance, broken_stick, count_above, kaiser, parallel_analysis
from pca_studio import settings
from pca_studio.blocks import Block, Figure, Paragraph, Tabular
from pca_studio.charts import colour, plain
from pca_studio.charts.variance import scree_plot
from pca_studio.controls import Button, Controls
from pca_studio.fit import Fit
from pca_studio.locale import Message, Translator, plural
from pca_studio.notices import Fix, Notice
from pca_studio.sections.section import Section
from pca_studio.study import Study

_DASHES = ("solid", "dot", "dashdot", "dash")
_FEWEST_SHOWN = 20


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    meaning: str
    m: int
    curve: Floats | None = None  # what an eigenvalue must exceed; the threshold has none


def build(study: Study, t: Translator) -> Iterator[Block]:
    rules, model = _rules(study, t), study.model
    yield Paragraph(_finding(study, t, rules), "finding")
    yield Controls([_adoption(t, rule) for rule in rules if rule.m])
    if model.scaling == "none":
        message = Message(
            "Parallel analysis needs centred data: without centring, the first component is mostly the mean."
        )
        yield Notice("parallel_uncentred", message, (Fix(Message("Centre only"), {"scaling": "center"}),))
    if len(model.variances) >= model.n:
        message = Message("With so many variables, even noise gives large eigenvalues. Go by parallel analysis.")
        yield Notice("wide_retention", message)
    yield _scree(study, t, rules)
    kept = {
        t("What it keeps"): [rule.meaning for rule in rules],
        "m": [rule.m for rule in rules],
        t("Cumulative"): [model.cumulative[rule.m - 1] if rule.m else 0.0 for rule in rules],
    }
    frame = pd.DataFrame(kept, pd.Index([rule.name for rule in rules], name=t("Rule")))
    yield Tabular("retention_rules", t("Components kept by each rule"), frame, {"m": ",d", t("Cumulative"): ".1%"})
    curves = {t("Eigenvalue"): study.eigenvalues} | {rule.name: rule.curve for rule in rules if rule.curve is not None}
    note = t("A rule keeps components for as long as the eigenvalue exceeds the rule’s value.")
    frame = pd.DataFrame(curves).rename_axis(t("Component"))
    yield Tabular("retention_table", t("Eigenvalues against each rule"), frame, note=note)


def _rules(study: Study, t: Translator) -> list[Rule]:
    model, threshold = study.model, study[settings.THRESHOLD]

    def above(name: str, meaning: str, curve: Floats) -> Rule:
        return Rule(name, meaning, count_above(model.eigenvalues, curve), curve)

    rules = [
        Rule(
            t("{percent:g}% threshold", percent=round(100 * threshold, 6)),
            t("Enough components to reach this cumulative contribution"),
            model.components_for(threshold),
        ),
        above(
            t("Eigenvalue > 1") if model.scaling == "standardize" else t("Eigenvalue > mean"),
            t("Those with more variance than an average variable (Kaiser’s rule)"),
            kaiser(model),
        ),
        above(t("Broken stick"), t("Those with more than if the variance were split at random"), broken_stick(model)),
    ]
    if model.scaling != "none":
        meaning = t("Those that exceed {percentile}% of random tables of the same size", percentile=PERCENTILE)
        rules.append(above(t("Parallel analysis"), meaning, study.cached(_chance).limit[: model.rank]))
    return rules


def _chance(fit: Fit) -> Chance:
    n = fit.model.n
    if fit.observed and (weights := fit.rows.weights) is not None:
        n = round(weights.sum() ** 2 / np.square(weights).sum())  # unequal weights are worth fewer rows
    chance = parallel_analysis(max(n, 2), fit.model.variances)
    beyond = (0, max(0, fit.model.rank - len(chance.limit)))
    return replace(chance, limit=np.pad(chance.limit, beyond, constant_values=np.nan))


def _finding(study: Study, t: Translator, rules: list[Rule]) -> str:
    counts, chance = [rule.m for rule in rules], ""
    if len(set(counts)) == 1:
        spread = t(plural("All the rules keep one component.", "All the rules keep {n} components.", counts[0]))
    else:
        spread = t("The rules keep between {fewest} and {most} components.", fewest=min(counts), most=max(counts))
    if study.model.scaling != "none":
        some = plural(
            "Parallel analysis, usually the most reliable, finds one that is stronger than chance.",
            "Parallel analysis, usually the most reliable, finds {n} that are stronger than chance.",
            counts[-1],
        )
        chance = t(some) if counts[-1] else t("Parallel analysis finds none that is stronger than chance.")
    return t.sentences(spread, chance, t("This analysis uses m = {m}.", m=study.m))


def _adoption(t: Translator, rule: Rule) -> Button:
    patch = {"components": None if rule.curve is None else rule.m}
    return Button(t("{rule}: keep {m}", rule=rule.name, m=rule.m), patch)


def _scree(study: Study, t: Translator, rules: list[Rule]) -> Figure:
    base, eigenvalues = scree_plot(study, t), study.model.eigenvalues
    traces: list[dict[str, Any]] = [base.traces[0]]
    for at, rule in enumerate(rules):
        name, ink = plain(f"{rule.name} (m = {rule.m})"), colour((4, 2, 3, 1)[at])
        shared = {"type": "scatter", "name": name, "legendgroup": str(at)}
        if rule.curve is not None:
            line = {"color": ink, "width": 1.8, "dash": _DASHES[at]}
            hover = f"PC%{{x}}: %{{y:.4~g}}<extra>{plain(rule.name)}</extra>"
            traces.append(
                shared
                | {"mode": "lines", "x": base.traces[0]["x"], "y": rule.curve, "line": line, "hovertemplate": hover}
            )
        if rule.m:
            # Rules that agree draw rings one around the other.
            size = 14 + 7 * sum(earlier.m == rule.m for earlier in rules[:at])
            ring = {"symbol": "circle-open", "size": size, "color": ink, "line": {"width": 2}}
            point = {"x": [rule.m], "y": [eigenvalues[rule.m - 1]], "cliponaxis": False, "hoverinfo": "skip"}
            traces.append(shared | point | {"mode": "markers", "marker": ring, "showlegend": rule.curve is None})
    legend = {
        "orientation": "v",
        "x": 1,
        "xanchor": "right",
        "y": 1,
        "yanchor": "top",
        "tracegroupgap": 0,
        "bgcolor": "rgba(255,255,255,0.8)",
    }
    caption = t("A ring marks the last component that each rule keeps. The shaded components are kept.")
    layout = {**base.layout, "showlegend": True, "legend": legend}
    # The rules cross the curve early, which a long flat tail would squeeze out of sight.
    if (last := max(_FEWEST_SHOWN, 2 * study.m, *(2 * rule.m for rule in rules))) < len(eigenvalues):
        layout["xaxis"] = layout["xaxis"] | {"range": [0.5, last + 0.5]}
        caption = t.sentences(
            caption, t("The first {n} of {total:,} components are in view.", n=last, total=len(eigenvalues))
        )
    return Figure("retention", t("Scree plot with the rules"), caption, traces, layout, size="full", height=400)


def methods(study: Study, t: Translator) -> str:
    if study.model.scaling == "none":
        return ""
    return t(
        "The number of components was compared with Kaiser’s rule, the broken-stick model and Horn’s parallel analysis "
        "({draws} simulated normal tables, {percentile}th percentile).",
        draws=study.cached(_chance).draws,
        percentile=PERCENTILE,
    )


SECTION = Section("retention", Message("Number of components"), "trust", build, methods=methods)
