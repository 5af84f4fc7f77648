"""Every section, in the order of the navigation."""

from pca_studio.sections import (
    adequacy,
    data,
    export,
    groups,
    meaning,
    outliers,
    overview,
    patterns,
    ranking,
    reconstruction,
    regression,
    retention,
    rotation,
    rows,
    stability,
    steps,
    supplementary,
    variables,
)
from pca_studio.sections.section import Section

SECTIONS = (
    overview.SECTION,
    data.SECTION,
    meaning.SECTION,
    rotation.SECTION,
    variables.SECTION,
    supplementary.SECTION,
    ranking.SECTION,
    groups.SECTION,
    patterns.SECTION,
    rows.SECTION,
    adequacy.SECTION,
    retention.SECTION,
    outliers.SECTION,
    stability.SECTION,
    steps.SECTION,
    reconstruction.SECTION,
    regression.SECTION,
    export.SECTION,
)


def section_named(key: str) -> Section:
    return next((section for section in SECTIONS if section.key == key), overview.SECTION)
