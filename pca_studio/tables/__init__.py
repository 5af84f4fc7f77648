"""Files to tables."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_studio.locale import Message
from pca_studio.notices import InputError
from pca_studio.tables.table import ReadOptions, Role, Table

__all__ = ["MAX_BYTES", "ReadOptions", "Role", "Table", "read_side_table", "read_table", "table_from_frame"]

MAX_BYTES = 2 * 1024**3


def read_table(path: str | Path, **options: Any) -> Table:
    if not Path(path).is_file():
        raise InputError("no_file", Message("There is no file named {name}.", name=str(path)))
    with Path(path).open("rb") as file:
        zipped = file.read(2) == b"PK"
    frame = pd.read_excel(path, engine="calamine") if zipped else pd.read_csv(path)
    if not pd.api.types.is_numeric_dtype(frame.iloc[:, 0]):
        frame = frame.set_index(frame.columns[0])
    else:
        frame.index = pd.RangeIndex(1, len(frame) + 1)
    return table_from_frame(frame)


read_side_table = read_table


def table_from_frame(frame: pd.DataFrame) -> Table:
    frame = frame.rename(columns=str)
    numeric = frame.select_dtypes("number")
    numbers = pd.DataFrame(numeric.to_numpy(np.float64), frame.index, numeric.columns, copy=False)
    label = None if isinstance(frame.index, pd.RangeIndex) else str(frame.index.name or "")
    roles: dict[str, Role] = {name: "variable" if name in numbers else "category" for name in frame}
    names = frame.index if label is not None else pd.RangeIndex(1, len(frame) + 1)
    return Table(numbers, frame.drop(columns=numeric.columns).astype("str"), roles, names, label)
