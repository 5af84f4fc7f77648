"""A section: one analysis, written once for the page and every export."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pca_studio.blocks import Block
from pca_studio.locale import Message, Translator
from pca_studio.notices import Cancelled, InputError
from pca_studio.recipe import Setting
from pca_studio.study import Study

# The navigation, by the user's question.
GROUPS = {
    "overview": Message("Overview"),
    "data": Message("Data"),
    "meaning": Message("What does it mean?"),
    "rows": Message("Rank and compare"),
    "trust": Message("Does it hold up?"),
    "method": Message("How does it work?"),
    "predict": Message("Predict"),
    "export": Message("Export"),
}


@dataclass(frozen=True)
class Section:
    key: str
    title: Message
    group: str
    build: Callable[[Study, Translator], Iterator[Block]]
    settings: tuple[Setting[Any], ...] = ()
    # Sentences for the report's methods paragraph: exactly what this section did to this data.
    methods: Callable[[Study, Translator], str] | None = None
    uses_m: bool = True  # the page shows the threshold slider
    shows_rows: bool = False  # the page shows the row search and what can be done with a selection

    def blocks(self, study: Study, t: Translator) -> list[Block]:
        """What was built before a refusal stays, and the refusal follows it as a notice."""
        built: list[Block] = []
        try:
            for block in self.build(study, t):
                built.append(block)
        except (InputError, Cancelled) as error:
            built.append(error.notice)
        return built
