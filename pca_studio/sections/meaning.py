"""What does each component mean? Its leading variables and extreme rows, and a name for it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_studio import settings
from pca_studio.blocks import Block, Figure, Paragraph, Tabular
from pca_studio.charts.listed import bars, list_height, list_layout
from pca_studio.controls import Controls, Text
from pca_studio.locale import Message, Translator
from pca_studio.sections.common import describe_component
from pca_studio.sections.section import Section
from pca_studio.study import Study

MOST_DESCRIBED = 12
_MOST_BARS = 12
_EXTREMES = 3


def build(study: Study, t: Translator) -> Iterator[Block]:
    shown = range(min(study.m, MOST_DESCRIBED))
    names, loadings, variables = study.names(shown), study.loadings_on(shown), study.fit.variables
    words = [describe_component(name, column, variables, t) for name, column in zip(names, loadings.T, strict=True)]
    yield Paragraph(t.sentences(*words[:2]), "finding")
    given = study[settings.COMPONENT_NAMES]
    yield Controls(
        [
            name_control(t, (settings.COMPONENT_NAMES.key, str(k + 1)), f"PC{k + 1}", given.get(str(k + 1), ""))
            for k in shown
        ]
    )
    yield Paragraph(
        t("A name appears in every plot, table and report. If a component is hard to name, try a rotation."), "hint"
    )
    if len(shown) < study.m:
        yield Paragraph(t("The first {n} of the {m} kept components are described.", n=len(shown), m=study.m))
    reach = 1.0 if study.model.scaling == "standardize" else None
    for k in shown:
        title = t("Loadings on {component} ({share:.1%})", component=names[k], share=study.model.contributions[k])
        yield _loading_bars(t, f"meaning_{k + 1}", title, words[k], pd.Series(loadings[:, k], variables), reach)
    if study.fit.observed:
        yield _extreme_rows(study, t, names, study.scores_on(shown))


def name_control(t: Translator, target: tuple[str, str], component: str, name: object) -> Text:
    return Text(target, t("Name for {component}", component=component), str(name))


def _loading_bars(
    t: Translator, key: str, title: str, words: str, loadings: "pd.Series[float]", reach: float | None
) -> Figure:
    drawn = loadings[loadings.abs().nlargest(_MOST_BARS).index].sort_values(ascending=False)
    names = drawn.index.tolist()
    layout = list_layout(names, t("Loading"), ems=17)
    if reach:
        layout["xaxis"]["range"] = [-reach, reach]
    some = t("The {n} largest of {total:,} loadings are drawn.", n=len(drawn), total=len(loadings))
    caption = t.sentences(words, some if len(drawn) < len(loadings) else "")
    return Figure(key, title, caption, [bars(names, drawn.to_numpy(), ".3~g")], layout, height=list_height(len(drawn)))


def _extreme_rows(study: Study, t: Translator, names: list[str], scores: Floats) -> Tabular:
    rows, count = study.fit.rows.names, min(_EXTREMES, len(scores) // 2)

    def lowest(values: Floats) -> str:
        few = np.argpartition(values, count)[:count]
        return t("{names}", names=rows[few[np.argsort(values[few])]].tolist())

    ends = {
        t("Highest scores"): [lowest(-column) for column in scores.T],
        t("Lowest scores"): [lowest(column) for column in scores.T],
    }
    frame = pd.DataFrame(ends, pd.Index(names, name=t("Component")))
    note = t("What sets these rows apart is what the component measures.")
    return Tabular(
        "component_ends", t("Rows at the two ends"), frame, note=note, size="half" if len(names) % 2 else "full"
    )


SECTION = Section("meaning", Message("Meaning of the components"), "meaning", build)
