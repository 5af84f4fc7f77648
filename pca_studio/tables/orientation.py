"""Tables that have their variables in rows, as gene tables do."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from pca_core.arrays import Floats, Indices
from pca_studio.locale import Message
from pca_studio.notices import Fix, InputError, Notice
from pca_studio.tables import limits, vocabulary
from pca_studio.tables.grid import Grid, as_cells, other_columns
from pca_studio.tables.headers import is_unit_row
from pca_studio.tables.spelling import is_number, tidy
from pca_studio.tables.vocabulary import Words

KEEP = Fix(Message("Keep the rows as observations"), {"transpose": False})
SWAP = Fix(Message("Swap rows and columns"), {"transpose": True})
_SAMPLE = 200


class Sideways:
    """A table seen as variables in rows and samples in columns."""

    def __init__(self, grid: Grid, header: list[list[str]], names: list[str]) -> None:
        self.grid, self.names = grid, names
        naming = (vocabulary.FEATURE, vocabulary.SPECTRAL_AXIS, vocabulary.IDENTIFIER, vocabulary.COUNTER)
        first = next((row[0] for row in header if row[0]), "")
        numbered = bool(header) and (not first or any(first in words for words in naming))
        self.label = 0 if numbered and not _holds_indicators(grid, names) else min(grid.texts, default=None)
        self.corners = [row[self.label] for row in header] if self.label is not None else []
        columns = other_columns(len(names), {*grid.texts, *([] if self.label is None else [self.label])})
        ends = [*columns[:12].tolist(), *columns[-8:].tolist()]
        details = [column for column in ends if any(row[column] in vocabulary.FEATURE_DETAIL for row in header)]
        self.samples: Indices = np.setdiff1d(columns, details) if details else columns
        levels = [as_cells(row)[self.samples].tolist() for row in header]
        naming_row = next((i for i, row in enumerate(levels) if all(row) and len(set(row)) == len(row)), None)
        self.named_by_one_row = naming_row is not None
        self.sample_names = as_cells(names)[self.samples].tolist() if naming_row is None else levels[naming_row]
        self.annotations = [
            (self.corners[i] if self.corners else "", row)
            for i, row in enumerate(levels)
            if i != naming_row and len(levels) > 1 and not is_unit_row(header[i])
        ]

    def evidence(self) -> Literal["clear", "some", "none"]:
        grid, heads = self.grid, self.sample_names[:_SAMPLE]
        if self.label is None or not len(self.samples) or len(grid.values) < 2 or not any(heads):
            return "none"
        step = len(grid.values) // _SAMPLE + 1
        if self.label in grid.texts:
            labels = grid.texts[self.label][::step].tolist()
        else:
            labels = [f"{value:g}" for value in grid.values[::step, self.label]]
        if len(set(labels)) < 0.7 * len(labels) or labels[0] == heads[0]:  # the latter is a square matrix
            return "none"
        sizes = np.abs(grid.values[::step][:, self.samples[:_SAMPLE]])
        column_spread, row_spread = _spread(sizes, axis=0), _spread(sizes, axis=1)
        alike = column_spread < 1.3  # the columns could share a unit

        def corner_in(words: Words) -> bool:
            return any(corner in words for corner in self.corners)

        groups = [
            bool(name or _key(row))
            for name, row in self.annotations
            if alike
            and self.named_by_one_row
            and name not in vocabulary.COLUMN_DETAIL
            and 1 < len(set(row)) <= 0.7 * len(row)
        ]
        unnamed_groups = bool(groups)
        if self.label in grid.texts:
            for row in (0, 1, -1):
                codes = grid.values[row, self.samples]
                coded = (codes == np.floor(codes)).all() and 1 < len(set(codes)) <= len(codes) / 2
                groups.append(bool(coded and grid.texts[self.label][row] in vocabulary.GROUP))
        features = corner_in(vocabulary.FEATURE) or _mostly(labels, vocabulary.FEATURE_ID)
        samples = _mostly(heads, vocabulary.SAMPLE_ID) and not _mostly(labels, vocabulary.SAMPLE_ID)
        spectra = corner_in(vocabulary.SPECTRAL_AXIS) and len(grid.values) >= 10 and all(map(is_number, labels))
        if any(groups) or samples or spectra or corner_in(vocabulary.INDICATOR):
            return "clear"
        if features and alike and len(grid.values) >= len(self.samples) / 2:
            return "clear"
        units = sum(label.endswith((")", "）")) for label in labels) > len(labels) / 2
        if units and row_spread > 2 and alike and not any(head.endswith((")", "）")) for head in heads):
            return "clear"
        # Genes by the thousand, or wavelengths, saved from R or Python with no word above them.
        long = len(grid.values) >= 500 if self.label in grid.texts else len(labels) >= 20 and float(labels[0]) > 100
        features = features or (long and alike and not any(self.corners) and len(heads) < len(grid.values) / 5)
        periods = all(head[:4].isdigit() for head in heads)
        return (
            "some" if features or unnamed_groups or (row_spread > 2 and column_spread < 0.7 and not periods) else "none"
        )

    def transposed(self) -> tuple[Grid, list[str], list[Notice]]:
        grid = self.grid
        try:
            limits.check_shape(len(self.samples), len(grid.values))
        except InputError as error:
            raise InputError(error.code, error.notice.message, [KEEP]) from error
        variables = [""] * len(grid.values) if self.label is None else tidy(grid.column_text(self.label))
        unused = [self.names[j] or str(j + 1) for j in other_columns(len(self.names), self.samples) if j != self.label]
        keep = np.zeros(len(self.names), dtype=bool)
        keep[self.samples] = True
        grid.keep_columns(keep)
        grid.values = grid.values.T
        grid.odd["row"], grid.odd["column"] = grid.odd["column"].copy(), grid.odd["row"].copy()

        leading = [("", self.sample_names)] if any(self.sample_names) else []
        for name, row in self.annotations:
            key = _key(row)
            leading.append((name or key, [cell.removeprefix(key + ": ") for cell in row]))
        values = np.full((len(grid.values), len(leading) + len(variables)), np.nan)
        values[:, len(leading) :] = grid.values
        grid.odd["column"] += len(leading)
        result = Grid(values, {j: as_cells(cells) for j, (_, cells) in enumerate(leading)}, grid.odd)
        notices = []
        if unused:
            message = Message("These columns describe the variables and were left out: {names}.", names=unused)
            notices.append(Notice("variable_details", message, (KEEP,)))
        return result, [name for name, _ in leading] + variables, notices


def _holds_indicators(grid: Grid, names: list[str]) -> bool:
    """A running number may come before the names of the variables."""
    return 0 not in grid.texts and 1 in grid.texts and names[0] not in vocabulary.FEATURE


def _key(cells: list[str]) -> str:
    """The "Gender" of cells such as "Gender: Male"."""
    keys = {cell.partition(": ")[0] if ": " in cell else "" for cell in cells}
    return keys.pop() if len(keys) == 1 else ""


def _mostly(names: Sequence[str], words: Words) -> bool:
    sample = names[:: len(names) // 30 + 1]
    return sum(name in words for name in sample) > 0.7 * len(sample)


def _spread(sizes: Floats, axis: int) -> float:
    """Orders of magnitude between the smallest and the largest typical size, ignoring zeros."""
    counted = np.isfinite(sizes) & (sizes > 0)
    counts = counted.sum(axis=axis)
    typical = np.log10(np.where(counted, sizes, 1)).sum(axis=axis)[counts > 0] / counts[counts > 0]
    return float(np.ptp(typical)) if len(typical) else 0.0
