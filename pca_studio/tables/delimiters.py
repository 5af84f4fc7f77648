"""Splitting lines of text into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pca_studio.tables import vocabulary
from pca_studio.tables.formats import damaged
from pca_studio.tables.spelling import is_number

SPACES = " "  # any run of spaces and tabs
ALIGNED = "  "  # runs of two or more spaces, so that a name may hold single ones
_MARKS = ("\t", ";", ",", "|", "，")
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 20, 300


def records(lines: Sequence[str], delimiter: str) -> Iterator[tuple[list[str], int]]:
    """Each row, and how many lines have been used. A quote that is never closed does not swallow the lines below."""
    if delimiter == ALIGNED:
        for used, line in enumerate(lines, 1):
            yield [cell.strip('"') for cell in re.split(r"\s{2,}|\t", line.strip()) if cell], used
        return
    if delimiter == SPACES:
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    used = 0
    while used < len(lines):
        start = used
        rest = (lines[i] for i in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                used = start + reader.line_num
                yield row, used
        except csv.Error:
            used += 1
            yield _split_loosely(lines[used - 1].rstrip("\r\n"), delimiter), used


def _split_loosely(line: str, delimiter: str) -> list[str]:
    if line.count('"') % 2:
        return [cell.strip('"') for cell in line.split(delimiter)]
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise damaged(error) from error


def guess_delimiter(lines: Sequence[str]) -> str:
    """The delimiter that sets the most digits free as numbers. This tells 1,5;2,5 from 1,5,2,5."""
    filled = [line for line in lines if line.strip()]
    filled = [line for line in filled if not vocabulary.COMMENT.match(line)] or filled
    sample = [line[:_SAMPLE_CHARACTERS] for line in filled[-_SAMPLE_LINES:]]
    splits = {mark: [row for row, _ in records(sample, mark)] for mark in (*_MARKS, SPACES, ALIGNED)}
    best = max(_MARKS, key=lambda mark: (_digits_freed(splits[mark]), _regularity(splits[mark])))
    if not any(best in line for line in sample):
        best = ","
    if _regularity(splits["\t"]) > 0.7 or _digits_freed(splits[SPACES]) <= _digits_freed(splits[best]):
        return best
    if sum(any(best in cell and not is_number(cell) for cell in row) for row in splits[SPACES]) > len(sample) / 2:
        return best
    joins_numbers = any(
        len(words := cell.split()) > 1 and all(map(is_number, words)) for row in splits[ALIGNED] for cell in row
    )
    names_have_spaces = splits[ALIGNED] != splits[SPACES] and not joins_numbers
    return ALIGNED if names_have_spaces and _regularity(splits[ALIGNED]) >= _regularity(splits[SPACES]) else SPACES


def _digits_freed(rows: list[list[str]]) -> int:
    return sum(len(cell.strip()) for row in rows if len(row) > 1 for cell in row if is_number(cell))


def _regularity(rows: list[list[str]]) -> float:
    """The share of rows that have the commonest length."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0) / max(1, len(rows))
