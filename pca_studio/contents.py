"""What goes into a report: the chosen sections' blocks, without what belongs to the page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from pca_core.progress import tracked
from pca_studio import methods, settings
from pca_studio.analyses.columns import category_titles
from pca_studio.analyses.panel import panel_of
from pca_studio.analyses.ranking import BASIS
from pca_studio.analyses.rotation import ROTATION
from pca_studio.blocks import Block, Code, Figure, Formula, Heading, Paragraph, Tabular
from pca_studio.exports.document import Chapter, Content, Document, Repeated
from pca_studio.locale import Message, Translator
from pca_studio.notices import InputError, Notice
from pca_studio.recipe import names
from pca_studio.study import Study

if TYPE_CHECKING:  # the Export section imports this module
    from pca_studio.sections.section import Section

REPORT_SECTIONS = names("report_sections", None)  # unset follows the data and the settings
_MOST_INDICATORS = 100  # beyond that a table holds genes or wavelengths, which nobody ranks by
# A thesis tests the data, extracts the components and names them, in that order; other sections follow as on the page.
_OPENING = ("adequacy", "overview", "retention", "meaning", "rotation")
_TITLES = {"overview": Message("Extraction of the components")}  # where the page's would not head a chapter
_IN_FULL = frozenset({"ranking_table", "ranks_by_period", "scores_by_period"})  # every place counts in a ranking


@dataclass
class Contents:
    chapters: list[Chapter] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)  # paragraphs
    variables: Tabular | None = None  # follows the first of them
    left_out: list[str] = field(default_factory=list)  # for each section that could not run, why

    def document(self, study: Study, t: Translator) -> Document:
        methods: list[Content] = [Paragraph(text) for text in self.methods]
        methods[1:1] = [self.variables] if self.variables else []
        chapters = [Chapter(t("Data and methods"), methods), *self.chapters]
        if self.left_out:
            chapters.append(Chapter(t("Not included"), [Paragraph(text) for text in self.left_out]))
        subtitle = " · ".join(filter(None, [study.source.name, date.today().isoformat()]))
        return Document(t("Principal component analysis"), subtitle, chapters, _IN_FULL)


def offered() -> dict[str, "Section"]:
    """The Data section is not among them: the methods always tell how the data were read and prepared."""
    from pca_studio.sections import SECTIONS

    found = {section.key: section for section in SECTIONS if section.group not in ("data", "export")}
    return {key: found[key] for key in (*_OPENING, *found)}


def worked_on(study: Study) -> list[str]:
    """The sections in which the user changed a setting."""
    return [key for key, section in offered().items() if any(s.key in study.recipe.values for s in section.settings)]


def chosen(study: Study) -> list[str]:
    if (ticked := study[REPORT_SECTIONS]) is not None:
        return [key for key in offered() if key in ticked]
    fit = study.fit
    has_rows, few = fit.observed is not None, len(fit.variables) <= _MOST_INDICATORS
    added = study[settings.NEW_ROWS] or study[settings.NEW_VARIABLES]
    panel = panel_of(study)
    suits = {
        "overview": True,
        "meaning": True,
        "adequacy": few,
        "ranking": has_rows and few and study.table.label is not None and fit.model.scaling == "standardize",
        "rotation": study[BASIS] == study[ROTATION] and study.m > 1,
        "groups": has_rows and category_titles(study, Translator()) and not (panel and panel.units is not None),
        "supplementary": added or "supplementary" in (*fit.roles.values(), *study[settings.ROW_ROLES].values()),
    }
    touched = worked_on(study)
    return [key for key in offered() if suits.get(key) or key in touched]


def gather(study: Study, t: Translator, keys: Sequence[str]) -> Contents:
    sections = offered()
    if unknown := [key for key in keys if key not in sections]:
        message = Message(
            "There is no section named {names}. Choose from: {offered}.", names=unknown, offered=", ".join(sections)
        )
        raise InputError("unknown_section", message)
    contents = Contents(methods=methods.account(study, t), variables=methods.variables_table(study, t))
    earlier: list[Content] = [Paragraph(t(notice.message)) for notice in study.notices]  # the methods tell these
    for section in tracked([section for key, section in sections.items() if key in keys]):
        blocks, told = _run(section, study, t)
        if any(isinstance(block, Tabular | Figure | Formula) for block in blocks):
            if told:
                _tell(contents.methods, section.key, told, t)
                earlier.append(Paragraph(told))
            if kept := _for_paper(blocks, earlier, t):
                contents.chapters.append(Chapter(t(_TITLES.get(section.key, section.title)), kept))
        else:
            reasons = [t(block.message) for block in blocks if isinstance(block, Notice) and block not in study.notices]
            reasons = reasons or [
                block.text for block in blocks if isinstance(block, Paragraph) and block.tone != "hint"
            ]
            why = t.sentences(*reasons) or t("There is nothing to show for these data and settings.")
            contents.left_out.append(t("{section}: {why}", section=section.title, why=why))
    contents.methods.append(methods.software(t))
    return contents


def _tell(paragraphs: list[str], key: str, told: str, t: Translator) -> None:
    """The opening sections share the paragraph on the analysis, in their order."""
    if key not in _OPENING:
        paragraphs.append(told)
    elif key == _OPENING[0]:
        paragraphs[1] = t.sentences(told, paragraphs[1])
    else:
        paragraphs[1] = t.sentences(paragraphs[1], told)


def _run(section: "Section", study: Study, t: Translator) -> tuple[list[Block], str]:
    """A section's blocks, and its methods if it ran to the end."""
    blocks: list[Block] = []
    try:
        for block in section.build(study, t):
            blocks.append(block)
        return blocks, section.methods(study, t) if section.methods else ""
    except InputError as error:
        return [*blocks, error.notice], ""


def _for_paper(blocks: Sequence[Block], earlier: list[Content], t: Translator) -> list[Content]:
    """Without repeats of `earlier`, to which the rest is added, and with the finding first."""
    kept: list[Content] = []
    for block in _printable(blocks, t):
        first = next((other for other in earlier if _repeats(block, other)), None)
        if first is None:
            if isinstance(block, Heading) and kept and isinstance(kept[-1], Heading):
                kept.pop()
            kept.append(block)
            earlier.append(block)
        elif isinstance(first, Tabular):
            kept.append(Repeated(first))
    if kept and isinstance(kept[-1], Heading):
        kept.pop()
    for at, block in enumerate(kept):
        if isinstance(block, Paragraph) and block.tone == "finding":
            kept.insert(0, kept.pop(at))
        if isinstance(block, Heading | Paragraph):
            break
    return kept


def _printable(blocks: Sequence[Block], t: Translator) -> Iterator[Content]:
    for block in blocks:
        if isinstance(block, Notice):
            yield Paragraph(t(block.message))
        elif isinstance(block, Paragraph):
            yield from [block] if block.text and block.tone != "hint" else []
        elif isinstance(block, Heading):
            yield Heading(re.sub(r"^\d+[.、．]\s*", "", block.text))  # a document numbers its headings itself
        elif isinstance(block, Tabular | Figure | Formula | Code):
            yield block


def _repeats(block: Content, other: Content) -> bool:
    match block, other:
        case Tabular(), Tabular():
            return block.key == other.key or _is_within(block, other)
        case Figure(), Figure():
            return block.key == other.key or (block.title == other.title and _drawn(block) == _drawn(other))
        case Paragraph(), Paragraph():
            return block.text == other.text
    return False


def _drawn(figure: Figure) -> str:
    from plotly.io.json import to_json_plotly

    return str(to_json_plotly([figure.caption, figure.traces]))


def _is_within(table: Tabular, other: Tabular) -> bool:
    """Whether `other` has the same rows, and each of this table's columns with the same numbers, up to rounding."""
    (rows, columns), (other_rows, _) = (one.whole_shape or one.frame.shape for one in (table, other))
    if (rows, columns) != (other_rows, table.frame.shape[1]) or not set(table.frame) <= set(other.frame):
        return False
    shared = min(len(table.frame), len(other.frame))
    mine, theirs = table.frame.head(shared), other.frame.head(shared)
    if not (theirs.columns.is_unique and mine.index.equals(theirs.index)):
        return False
    values = [frame.to_numpy() for frame in (mine, theirs[mine.columns])]
    return all(one.dtype == float for one in values) and np.allclose(values[0], values[1], 1e-9, 0, equal_nan=True)
