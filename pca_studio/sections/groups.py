"""Do groups differ, and does a batch shape the components?"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from pca_core.permanova import Permanova
from pca_studio import settings
from pca_studio.analyses import columns
from pca_studio.analyses.groups import ALPHA, GROUP_BY, GroupComparison, compare_groups, is_technical, tested
from pca_studio.blocks import Block, Paragraph, Tabular
from pca_studio.charts.groups import ELLIPSE_LEVEL, OUTLINE, association_plot, group_plot
from pca_studio.controls import Choice, Control, Controls
from pca_studio.locale import Message, Translator
from pca_studio.notices import InputError
from pca_studio.sections import common
from pca_studio.sections.section import Section
from pca_studio.study import Study

_MOST_DESCRIBED = 3
_MAINLY, _PARTLY = 0.5, 0.1  # shares of a component


def build(study: Study, t: Translator) -> Iterator[Block]:
    sheet = common.attach(study, settings.ANNOTATIONS, t("Add an annotation file…"))
    try:
        found = compare_groups(study, t=t)
    except InputError as error:
        if error.code == "no_annotations":
            yield Controls([sheet])
        raise
    titles = columns.category_titles(study, t)
    yield Controls([*_controls(study, found.by, titles, t), sheet])
    sentences = [_batch_effect(study, found, t), _difference(found, titles, t), *_links(study, found, titles, t)]
    if finding := t.sentences(*sentences):
        yield Paragraph(finding, "finding")
    yield from found.notices
    if found.by is not None:
        yield replace(group_plot(study, found.by, t), size="half" if len(found.associations) else "full")
    if len(found.associations):
        yield association_plot(found.associations, titles, t)
        yield _association_table(study, found.associations, titles, t)
    if found.by is not None:
        title = titles[found.by]
        if found.permanova:
            yield _permanova_table(found.permanova, title, t)
        yield _centre_table(found, title, t)


def _controls(study: Study, by: str | None, titles: Mapping[str, str], t: Translator) -> list[Control]:
    if by is None:
        return []
    outlines = {
        "points": t("Ellipse of the points"),
        "mean": t("Ellipse of the mean"),
        "hull": t("Convex hull"),
        "none": t("None"),
    }
    controls: list[Control] = [
        Choice(GROUP_BY.key, t("Compare"), titles, by),
        common.choice(study, OUTLINE, t("Outline"), outlines),
    ]
    if study[OUTLINE] in ("points", "mean"):
        levels = sorted({0.68, 0.9, 0.95, 0.99, study[ELLIPSE_LEVEL]})
        controls.append(common.choice(study, ELLIPSE_LEVEL, t("Level"), {v: f"{v * 100:g}%" for v in levels}))
    return [*controls, *common.axis_controls(study, t)]


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def _clear_links(found: GroupComparison) -> pd.DataFrame:
    """The significant associations, the best attested first. η² alone would favour an annotation with many levels."""
    table = found.associations.reset_index()
    return table[table["p_adjusted"] < ALPHA].sort_values(["p_value", "explained"], ascending=[True, False])


def _batch_effect(study: Study, found: GroupComparison, t: Translator) -> str:
    links, names = _clear_links(found), study.names(tested(study))
    links = links[[is_technical(name) for name in links["annotation"]] & (links["explained"] >= _PARTLY)]
    if links.empty:
        return ""
    link = min(links.itertuples(), key=lambda link: names.index(link.component))
    return t(
        "There are signs of a batch effect: samples separate by {name} along {component}, which holds {share:.0%} of "
        "all variation. Allow for {name} before you read that component as a real difference.",
        name=link.annotation,
        component=link.component,
        share=study.model.contributions[names.index(link.component)],
    )


def _difference(found: GroupComparison, titles: Mapping[str, str], t: Translator) -> str:
    test = found.permanova
    if test is None or found.by is None:
        return ""
    values = {"name": titles[found.by], "share": test.r2, "p": _p(test.p_value)}
    if test.smallest_p >= ALPHA:
        return t(
            "The groups of {name} account for {share:.1%} of all variation, but they have too few rows to show that "
            "this is more than chance (PERMANOVA {p}).",
            **values,
        )
    if test.p_value < ALPHA:
        return t(
            "The groups of {name} differ: they account for {share:.1%} of all variation (PERMANOVA {p}).", **values
        )
    return t("Over all variables, the groups of {name} differ no more than chance allows (PERMANOVA {p}).", **values)


def _links(study: Study, found: GroupComparison, titles: Mapping[str, str], t: Translator) -> Iterator[str]:
    links, names = _clear_links(found), study.names(tested(study))
    if links.empty and found.associations["p_value"].notna().any():
        yield t("No component is clearly related to an annotation.")
    best = sorted(links.drop_duplicates("component").itertuples(), key=lambda link: names.index(link.component))
    for link in best[:_MOST_DESCRIBED]:
        name = titles.get(link.annotation, link.annotation)
        values = {"component": link.component, "name": name, "share": link.explained}
        if link.explained >= _MAINLY:
            yield t("{component} mainly follows {name} ({share:.0%} explained).", **values)
        elif link.explained >= _PARTLY:
            yield t("{component} partly follows {name} ({share:.0%} explained).", **values)
        else:
            yield t("{component} is only weakly related to {name} ({share:.1%} explained).", **values)


def _association_table(study: Study, table: pd.DataFrame, titles: Mapping[str, str], t: Translator) -> Tabular:
    p_values = {t("p-value"): table["p_value"], t("Adjusted p"): table["p_adjusted"]}
    frame = pd.DataFrame(
        {
            t("Component"): table.index.get_level_values("component"),
            "n": table["n"],
            t("Measure"): table["kind"].map({"category": "η²", "number": "r"}),
            t("Strength"): table["strength"],
            **p_values,
        }
    )
    frame.index = pd.Index([titles.get(key, key) for key, _ in table.index], name=t("Annotation"))
    count = len(tested(study))
    note = t.sentences(
        t(
            "F tests for categories and t tests for numbers, adjusted together by the Benjamini–Hochberg method. "
            "A strong link to how samples were handled (day, operator, instrument) is a batch effect."
        ),
        t("Only the first {n} components are tested.", n=count) if count < study.m else "",
    )
    formats = {t("Strength"): ".3f", **dict.fromkeys(p_values, "p")}
    return Tabular("association_table", t("Components and annotations"), frame, formats, note, "half")


def _permanova_table(test: Permanova, name: str, t: Translator) -> Tabular:
    frame = pd.DataFrame(
        {
            t("Degrees of freedom"): [test.df_between, test.df_within],
            "R²": [test.r2, 1 - test.r2],
            t("Pseudo-F"): [test.f, None],
            t("p-value"): [test.p_value, None],
        },
        pd.Index([t("Between groups"), t("Within groups")], name=name),
    )
    note = t(
        "Euclidean distances over all prepared variables; {n} permutations, so p cannot fall much below {least:.2g}. "
        "Rows must be independent: repeated measurements make p too small.",
        n=test.permutations,
        least=test.smallest_p,
    )
    return Tabular("permanova_table", "PERMANOVA", frame, {"R²": ".3f", t("p-value"): "p"}, note, "half")


def _centre_table(found: GroupComparison, name: str, t: Translator) -> Tabular:
    parts, formats = {"n": found.sizes}, {}
    for component in found.centres:
        parts[component] = found.centres[component]
        if found.v_tests[component].notna().any():
            heading = t("{component} v-test", component=component)
            parts[heading], formats[heading] = found.v_tests[component], ".2f"
    note = t("A centre is the group’s mean score. With a v-test beyond ±2, it lies clearly off the centre of all rows.")
    return Tabular("group_centres", t("Group centres"), pd.DataFrame(parts).rename_axis(name), formats, note)


def methods(study: Study, t: Translator) -> str:
    try:
        found = compare_groups(study, t=t)
    except InputError:
        return ""
    related = t(
        "The first {n} components were related to the annotations by one-way ANOVA (η²) or Pearson correlation, with "
        "p-values adjusted by the Benjamini–Hochberg method.",
        n=len(tested(study)),
    )
    if found.permanova is None or found.by is None:
        return related if found.associations["p_value"].notna().any() else ""
    compared = t(
        "The groups of {name} were compared by v-tests and by PERMANOVA (Euclidean distances, {n} permutations).",
        name=columns.category_titles(study, t)[found.by],
        n=found.permanova.permutations,
    )
    return t.sentences(related, compared)


SECTION = Section(
    "groups", Message("Groups"), "rows", build, (GROUP_BY, OUTLINE, ELLIPSE_LEVEL), methods, shows_rows=True
)
