"""A table as CSV that Excel opens."""

import io

import pandas as pd

from pca_studio.blocks import Tabular

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: Tabular) -> bytes:
    """Full precision, with the byte-order mark by which Excel knows UTF-8."""
    frame = table.all().rename(columns=inert).rename_axis(index=inert)
    if not pd.api.types.is_numeric_dtype(frame.index):
        frame.index = frame.index.map(inert)
    for at, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            frame.isetitem(at, frame.iloc[:, at].map(inert))
    file = io.BytesIO()
    frame.to_csv(file, encoding="utf-8-sig", lineterminator="\r\n")
    return file.getvalue()


def inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_STARTS_A_FORMULA) else cell
