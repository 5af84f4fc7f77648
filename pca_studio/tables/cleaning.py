"""Which columns of a Grid are numbers, and which rows are not data."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pca_core.arrays import Indices, Mask
from pca_studio.locale import Message, plural
from pca_studio.notices import Fix, Notice
from pca_studio.tables import vocabulary
from pca_studio.tables.grid import Cells, Grid, as_cells, other_columns
from pca_studio.tables.spelling import Style, is_number, tidy

_WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]* ?([^\d\s.,/:-][^\s]{0,8})")
_MOST_NOTES = 30
_MOST_QUOTED = 1000


def tidy_texts(grid: Grid) -> None:
    grid.texts = {column: as_cells(tidy(cells.tolist())) for column, cells in grid.texts.items()}


def parse_late_numbers(grid: Grid, code_columns: Sequence[int], mark: str) -> None:
    """Columns kept as text may be codes such as 007, or numbers that began with many words."""
    for column, cells in list(grid.texts.items()):
        sample = [cell for cell in cells[:: len(cells) // 200 + 1] if cell]
        if column in code_columns or sum(map(is_number, sample)) > len(sample) / 2:
            _parse_column(grid, column, cells, mark)
            if column not in code_columns:
                del grid.texts[column]


def strip_units(grid: Grid, names: list[str], mark: str) -> list[Notice]:
    """12.5 kg is a number where the whole column is in kg. A few values that repeat, such as doses, stay groups."""
    found = []
    for column, cells in list(grid.texts.items()):
        sample = [cell for cell in cells[:: len(cells) // 200 + 1] if cell]
        units = Counter(match[1] for match in map(_WITH_UNIT.fullmatch, sample) if match)
        if not column or not units or len(set(sample)) <= len(sample) / 2:
            continue
        unit, count = units.most_common(1)[0]
        if count > 0.7 * len(sample) and vocabulary.UNIT.fullmatch(unit):
            _parse_column(grid, column, as_cells(cell.removesuffix(unit) for cell in cells), mark)
            del grid.texts[column]
            found.append(names[column])
    if not found:
        return []
    undo = Fix(Message("Leave out"), {"roles": dict.fromkeys(found, "ignored")})
    return [Notice("units_in_cells", Message("The unit after each number was dropped: {names}.", names=found), (undo,))]


def _parse_column(grid: Grid, column: int, cells: Cells, mark: str) -> None:
    grid.put(cells[:, None], np.array([column]), mark)
    grid.odd = grid.odd[grid.odd["style"] > Style.OTHER_MARK]  # the decimal mark is settled by now


def mark_infinities(grid: Grid) -> None:
    if (infinite := np.isinf(grid.values)).any():
        rows, columns = np.nonzero(infinite)
        grid.add_odd(rows, columns, Style.INFINITE, as_cells(map(str, grid.values[rows, columns])))
        grid.values = grid.values if grid.values.flags.writeable else grid.values.copy()
        grid.values[rows, columns] = np.nan


def settle_text_columns(grid: Grid, names: list[str]) -> None:
    """A column is numeric unless words outnumber its numbers, or it is an id such as 1, 2, 2b."""
    width = grid.values.shape[1]
    words = np.bincount(grid.odd["column"][grid.odd["style"] == Style.WORD], minlength=width)
    for column in np.flatnonzero(words).tolist():
        values = grid.values[:, column]
        numbers = values[~np.isnan(values)]
        name = names[column]
        is_id = name in vocabulary.IDENTIFIER or (not column and (name in vocabulary.COUNTER if name else any(names)))
        if words[column] > len(numbers) or (is_id and not (numbers % 1).any()):
            grid.texts[column] = as_cells(tidy(grid.column_text(column)))
            grid.values[:, column] = np.nan
    grid.odd = grid.odd[~np.isin(grid.odd["column"], list(grid.texts))]
    grid.texts = dict(sorted(grid.texts.items()))


def numeric_columns(grid: Grid) -> Mask:
    """Codes such as 007 are both numbers and text."""
    numeric = np.ones(grid.values.shape[1], dtype=bool)
    for column in grid.texts:
        numeric[column] = not np.isnan(grid.values[:, column]).all()
    return numeric


def blank_columns(grid: Grid, names: list[str]) -> Mask:
    """Those with neither a name nor a cell."""
    blank = np.zeros(len(names), dtype=bool)
    unnamed = np.array([j for j, name in enumerate(names) if not name], dtype=np.intp)
    for column in unnamed[np.isnan(grid.values[:1, unnamed]).all(axis=0)].tolist():
        blank[column] = np.isnan(grid.values[:, column]).all() and not any(grid.texts.get(column, ()))
    blank[grid.odd["column"]] = False
    return blank


def rows_without_numbers(grid: Grid) -> Indices:
    numeric = other_columns(grid.values.shape[1], grid.texts)
    rows = np.arange(len(grid.values))
    for start in range(len(numeric)):
        rows = rows[np.isnan(grid.values[rows, numeric[start]])]
        if len(rows) < 100:
            return rows[np.isnan(grid.values[np.ix_(rows, numeric)]).all(axis=1)]
    return rows


def drop_rows_without_data(grid: Grid, header: list[list[str]], keep_text_rows: bool, sideways: bool) -> list[Notice]:
    """Blank rows, footnotes, headings between blocks, and names with no values."""
    candidates = rows_without_numbers(grid)
    written = np.isin(candidates, grid.odd["row"]).astype(int)
    for cells in grid.texts.values():
        written += cells[candidates] != ""
    blank = candidates[written == 0]
    # A sample with every value below the limit is still a sample.
    empty = np.setdiff1d(candidates[written > 0], grid.odd["row"][grid.odd["style"] == Style.LIMIT])
    if sideways:  # a row of words is then a column of groups
        words = np.bincount(grid.odd["row"], minlength=len(grid.values))
        empty = empty[words[empty] <= grid.values.shape[1] / 2]
    elif keep_text_rows:
        empty = np.array([row for row in empty[-_MOST_NOTES:] if _is_note(grid.row_text(row))], dtype=np.intp)
    footnotes = _footnotes(
        grid, set(np.concatenate([blank[-1000:], empty[-1000:]]).tolist()), set(blank[-1000:].tolist())
    )
    empty = np.setdiff1d(empty, footnotes)
    footnotes = np.setdiff1d(footnotes, blank)

    notices = []
    if len(empty):
        message = plural(
            "One row has no numbers and was left out: {names}.",
            "{n:,} rows have no numbers and were left out: {names}.",
            len(empty),
            names=[_first_words(grid, row) for row in empty[:_MOST_QUOTED]],
        )
        notices.append(Notice("empty_rows", message))
        words = np.bincount(grid.odd["row"], minlength=len(grid.values))[empty]
        headings = empty[words > max(1, (grid.values.shape[1] - len(grid.texts)) / 2)][:_MOST_NOTES]
        if other := [row for row in headings if tidy(grid.row_text(row)) not in header and row > 0]:
            message = Message(
                "The row “{text}” looks like the header of a second table. "
                "The rows under it were read as part of the first; move them to a sheet of their own if they are not.",
                text=_first_words(grid, other[0]),
            )
            notices.append(Notice("second_table", message, level="warning"))
    if len(footnotes):
        message = plural(
            "One line with no data under the table was skipped: {names}.",
            "{n:,} lines with no data under the table were skipped: {names}.",
            len(footnotes),
            names=[_first_words(grid, row) for row in footnotes],
        )
        notices.append(Notice("footnotes", message))
    grid.drop_rows(np.concatenate([blank, empty, footnotes]))
    return notices


def _is_note(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return bool(filled and vocabulary.NOTE.match(filled[0])) and sum(map(is_number, filled)) < min(2, len(cells) - 2)


def _footnotes(grid: Grid, without_numbers: set[int], blank: set[int]) -> Indices:
    """The last rows, as far as they have no numbers or are notes that mention one."""
    n, width = grid.values.shape
    start = row = n
    while row > max(1, n - _MOST_NOTES) or row - 1 in without_numbers:
        row -= 1
        numbers = np.count_nonzero(~np.isnan(grid.values[row]))
        if row in without_numbers or (numbers < 2 and _is_note(grid.row_text(row))):
            if start == row + 1 or row in blank:
                start = row
        elif numbers > 1 or width < 4 or not _is_ragged_note(grid, row):
            break
    return np.arange(start, n)


def _is_ragged_note(grid: Grid, row: int) -> bool:
    """A line such as "Printed, 2020" under rows that are full."""
    typical = np.median(np.count_nonzero(~np.isnan(grid.values[:50]), axis=1))
    return bool(typical >= 3 and sum(bool(cell) for cell in grid.row_text(row)) <= 2)


def _first_words(grid: Grid, row: int) -> str:
    for cells in grid.texts.values():
        if cells[row]:
            return cells[row][:40]
    return next((cell for cell in tidy(grid.row_text(row)) if cell), "")[:40]


def spelling_notices(grid: Grid, names: list[str]) -> list[Notice]:
    def columns(*styles: Style) -> list[int]:
        counts = sum((grid.tallies.get(style, 0) for style in styles), np.zeros(len(names)))
        return [column for column in np.flatnonzero(counts).tolist() if column not in grid.texts]

    notices = []
    if signed := columns(Style.PERCENT, Style.CURRENCY):
        message = Message(
            "Percent and currency signs in {names} were dropped: 12.5% is read as 12.5.",
            names=[names[column] for column in signed],
        )
        notices.append(Notice("signs", message))
    partly = [
        names[column]
        for column in columns(Style.PERCENT)
        if np.count_nonzero(np.abs(grid.values[:, column]) > 0) > grid.tallies[Style.PERCENT][column]
    ]
    if partly:
        message = Message(
            "Only some cells of {names} have a percent sign. Check that all share one scale.", names=partly
        )
        notices.append(Notice("mixed_percent", message, level="warning"))
    if flagged := columns(Style.FLAGGED):
        message = Message(
            "Letters and marks after numbers in {names} were dropped, and the numbers kept.",
            names=[names[column] for column in flagged],
        )
        notices.append(Notice("flags", message))
    if grid.markers:
        markers = sorted({f"“{marker.strip()}”" for marker in grid.markers})
        notices.append(Notice("missing_markers", Message("These were read as missing: {names}.", names=markers)))
    return notices
