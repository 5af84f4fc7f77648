"""Place labels so that they overlap neither each other nor, where possible, the marks. All in pixels."""

import unicodedata
from functools import lru_cache

import numpy as np

from pca_core.arrays import Floats

LINE_HEIGHT = 1.3
_DIRECTIONS = np.array([[np.cos(angle), np.sin(angle)] for angle in np.linspace(0, 2 * np.pi, 16, endpoint=False)])
_GAPS = np.array([4.0, 9.0, 16.0, 26.0, 40.0, 58.0, 80.0, 110.0, 150.0])
_MOST_MARKS = 600
_COST_OF_COVERING_A_MARK = 30.0  # in pixels of distance from the label's own point
_NARROW, _WIDE = " .,:;'|!iljtfrI/()[]-·", "mwMW%@"


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    """Slightly more than the width in Arial."""
    if unicodedata.east_asian_width(character) in "WF" or ord(character) > 0x2000:
        return 1.0
    return 0.3 if character in _NARROW else 0.9 if character in _WIDE else 0.73 if character.isupper() else 0.57


def text_width(text: str, font_size: float) -> float:
    return sum(map(_ems, text)) * font_size


def wrapped(text: str, ems: float = 13, most_lines: int = 2) -> list[str]:
    """Lines of about equal width, broken between words where there are any; what does not fit ends in "…"."""
    text = text[:200].strip()
    count = min(most_lines, int(text_width(text, 1) // ems) + 1)
    lines = []
    for remaining in range(count, 0, -1):
        widths = np.cumsum([_ems(character) for character in text])
        if remaining == 1 or len(text) < 2:
            fits = int(np.searchsorted(widths, ems + 2))
            return [*lines, text if fits >= len(text) else text[: fits - 1] + "…"]
        middle = max(1, int(np.searchsorted(widths, min(ems, widths[-1] / remaining))))
        breaks = [at for at, character in enumerate(text) if character in " (（/_" and at and abs(at - middle) <= 6]
        cut = min(breaks, key=lambda at: abs(at - middle), default=middle)
        lines.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return lines


def place(points: Floats, sizes: Floats, area: Floats, marks: Floats, outward: Floats) -> Floats:
    """Each label's centre as an offset from its point, NaN where there is no room. Earlier labels have priority.

    `outward` is the direction that each label prefers, as a unit vector or zero.
    """
    marks = np.vstack([points, marks[:: len(marks) // _MOST_MARKS + 1]])
    half = sizes / 2 + 1
    # Along each direction, from the label's centre to its edge.
    reach = (half[:, None] / np.maximum(np.abs(_DIRECTIONS), 1e-9)).min(axis=2)
    offsets = ((reach[:, None] + _GAPS[:, None])[..., None] * _DIRECTIONS).reshape(len(points), -1, 2)
    centres = np.clip(points[:, None] + offsets, half[:, None], area - half[:, None])
    preference = 3 * np.abs(_DIRECTIONS.prod(axis=1)) - 6 * outward @ _DIRECTIONS.T
    costs = (_GAPS[:, None] + preference[:, None]).reshape(len(points), -1)
    for label, options in enumerate(centres):
        costs[label] += np.hypot(*(options - points[label] - offsets[label]).T)
        costs[label] += _COST_OF_COVERING_A_MARK * np.sqrt(_overlaps(options, marks, half[label] + 2).sum(axis=1))

    placed = np.full_like(points, np.nan)
    for _ in range(2):  # the second round lets labels move into room that the first left
        for label, options in enumerate(centres):
            placed[label] = np.nan
            free = ~_overlaps(options, placed, half + half[label]).any(axis=1)
            if free.any():
                placed[label] = options[np.argmin(np.where(free, costs[label], np.inf))]
    return placed - points


def _overlaps(centres: Floats, others: Floats, within: Floats) -> np.ndarray:
    across = np.abs(centres[:, :1] - others[:, 0]) < within[..., 0]
    return across & (np.abs(centres[:, 1:] - others[:, 1]) < within[..., 1])
