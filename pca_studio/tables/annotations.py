"""Joining a second file, such as a sample sheet, by id."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pca_studio.locale import Message, plural
from pca_studio.notices import InputError, Notice
from pca_studio.tables.spelling import named_apart
from pca_studio.tables.table import Role, Table

_MOST_KEYS = 6


def join_annotations(table: Table, other: Table) -> Table:
    """Add the columns of `other`: text and codes as categories, numbers as ignored columns listed in `annotations`."""
    own_ids, key, other_ids = _find_ids(table, other)
    names = [name for name in other.roles if name != key]
    if not names:
        raise InputError("no_annotations", Message("The second file has ids, but no other columns."))
    if set(names) <= set(table.roles) and other.numbers.equals(table.numbers):
        raise InputError("no_annotations", Message("The second file holds the same table as the first."))
    rows = _one_row_per_id(other, other_ids, names)
    position = other_ids[rows].get_indexer(own_ids)
    found, source = position >= 0, rows[position]

    numbers, texts = {}, {}
    roles: dict[str, Role] = dict(table.roles)
    new_names = named_apart(names, taken=table.roles)
    for name, new in zip(names, new_names, strict=True):
        if name in other.numbers:
            numbers[new] = np.where(found, other.numbers[name].to_numpy()[source], np.nan)
        if name in other.texts:
            texts[new] = other.texts[name].iloc[source].where(found).array
        roles[new] = "category" if name in other.texts or other.roles[name] == "category" else "ignored"
    measured = [new for name, new in zip(names, new_names, strict=True) if other.roles[name] == "variable"]

    message = Message("Added from the second file, matched by id: {names}.", names=new_names)
    notices = [Notice("annotations", message)]
    if missing := own_ids[~found].unique().tolist():
        message = plural(
            "One id is not in the second file: {names}.",
            "{n:,} ids are not in the second file: {names}.",
            len(missing),
            names=missing,
        )
        notices.append(Notice("ids_without_annotations", message, level="warning"))
    if extra := other_ids[np.setdiff1d(rows, source[found])].tolist():
        message = plural(
            "One id of the second file is not in the data: {names}.",
            "{n:,} ids of the second file are not in the data: {names}.",
            len(extra),
            names=extra,
        )
        notices.append(Notice("unused_annotations", message))
    bad_cells = dict(table.bad_cells)
    for (row, name), text in other.bad_cells.items():
        for own_row in np.flatnonzero(found & (source == row)).tolist() if name != key else ():
            bad_cells[own_row, new_names[names.index(name)]] = text
    # Fixes for the second file would change how the first is read.
    notices += [
        replace(notice, message=Message("In the second file: {text}", text=notice.message), fixes=())
        for notice in other.notices
        if notice.level == "warning"
    ]
    joined = table.numbers
    if numbers:
        values = np.column_stack([joined.to_numpy(), *numbers.values()])
        joined = pd.DataFrame(values, joined.index, [*joined.columns, *numbers], copy=False)
    return replace(
        table,
        numbers=joined,
        texts=pd.concat([table.texts, pd.DataFrame(texts, index=table.texts.index)], axis=1),
        roles=roles,
        notices=(*table.notices, *notices),
        bad_cells=bad_cells,
        annotations=(*table.annotations, *measured),
    )


def _candidates(table: Table) -> list[tuple[str | None, pd.Index]]:
    """The columns that might hold ids, best first. None stands for labels that are not a column."""
    names = [name for name, role in table.roles.items() if role != "variable"]
    names.sort(key=lambda name: table.roles[name] != "label" and name != table.label)
    found: list[tuple[str | None, pd.Index]] = [
        (name, pd.Index(table.text(name).fillna(""))) for name in names[:_MOST_KEYS]
    ]
    if table.label is not None:
        column = names[0] if names and (table.roles[names[0]] == "label" or names[0] == table.label) else None
        found.append((column, table.row_names.astype("str")))  # in a panel, these include the year
    return found


def _find_ids(table: Table, other: Table) -> tuple[pd.Index, str | None, pd.Index]:
    """The pair of columns that share the most ids."""
    theirs = _candidates(other)
    first = next(iter(other.roles))
    if other.roles[first] == "variable":
        theirs.append((first, pd.Index(other.text(first).fillna(""))))
    pairs = [(own, key, _respelled(ids, own)) for _, own in _candidates(table) for key, ids in theirs]
    if not pairs:
        raise InputError("no_ids", Message("The data have no column of names or ids to match the second file by."))
    shared = [len(own.intersection(ids).difference([""])) for own, _, ids in pairs]
    if not max(shared):
        message = Message(
            "No id in the second file matches the data. The data have {ours}; the second file has {theirs}.",
            ours=pairs[0][0][:3].tolist(),
            theirs=pairs[0][2][:3].tolist(),
        )
        raise InputError("no_matching_ids", message)
    return pairs[int(np.argmax(shared))]


def _respelled(ids: pd.Index, own: pd.Index) -> pd.Index:
    """Ids in the data's own spelling, where they differ only in case or leading zeros and nothing else fits."""
    known, given = set(own), set(ids)
    if given <= known:
        return ids
    spellings: dict[str, str | None] = {}
    for name in known - given:
        plain = name.casefold().lstrip("0")
        spellings[plain] = None if plain in spellings else name
    return pd.Index(
        [name if name in known or not name else spellings.get(name.casefold().lstrip("0")) or name for name in ids]
    )


def _one_row_per_id(other: Table, ids: pd.Index, names: list[str]) -> np.ndarray:
    keep = ~ids.duplicated() & (ids != "")
    if ids[ids != ""].has_duplicates:
        rows = pd.DataFrame({j: other.text(name).array for j, name in enumerate(names)}).assign(id=ids)
        distinct = rows[ids != ""].drop_duplicates()["id"]
        if conflicting := distinct[distinct.duplicated()].unique().tolist():
            message = Message("The second file gives different values for the same id: {names}.", names=conflicting)
            raise InputError("repeated_ids", message)
    return np.flatnonzero(keep)
