"""The user's files, and the cached steps from them to a Table and a Fit."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pca_studio import settings, tables
from pca_studio.cache import Cache
from pca_studio.detection_limits import within_limits
from pca_studio.fit import Fit, fit_table
from pca_studio.locale import Message
from pca_studio.notices import Fix, InputError, Notice
from pca_studio.recipe import FrozenMap, Recipe, Setting
from pca_studio.tables import Table

T = TypeVar("T")


class Source:
    """`locate` turns the "file" of an attachment into a path: a server passes one that knows only its uploads."""

    def __init__(
        self,
        data: Path | Table,
        name: str = "",
        locate: Callable[[str], Path] = Path,
        cache: Cache | None = None,
        own_index: bool = False,
    ) -> None:
        self.data = data
        self.name = name or (data.name if isinstance(data, Path) else "")
        self.locate = locate
        self.own_index = own_index  # the Table is a DataFrame's, whose index the results keep
        self._cache = cache or Cache()
        self._owner = str(data if isinstance(data, Path) else id(data))

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._cache.get(self._owner, key, compute)

    def table(self, recipe: Recipe) -> Table:
        data, options = self.data, _read_options(recipe)
        read = data if isinstance(data, Table) else self.cached(options, lambda: tables.read_table(data, **options))

        def amended() -> Table:
            return self._annotated(_relabelled(within_limits(read, recipe[settings.DETECTION_LIMITS]), recipe), recipe)

        return self.cached(_table_key(recipe), amended)

    def fit(self, recipe: Recipe) -> Fit:
        table = self.table(recipe)
        return self.cached(fit_key(recipe), lambda: fit_table(table, recipe))

    def attached(self, recipe: Recipe, setting: Setting[FrozenMap | None]) -> Table | None:
        """The second file that `setting` holds. The fixes of its notices and refusals apply to that file."""
        entry = recipe[setting]
        if entry is None:
            return None
        options = _read_options(Recipe(entry))
        name = entry.get("name") or Path(entry["file"]).name

        def about_it(notice: Notice) -> Notice:
            fixes = [Fix(fix.label, {setting.key: fix.patch}) for fix in notice.fixes if "roles" not in fix.patch]
            message = Message("{file}: {problem}", file=name, problem=notice.message)
            return replace(notice, message=message, fixes=tuple(fixes))

        def read() -> Table:
            table = tables.read_side_table(self.locate(entry["file"]), **options)
            return replace(table, notices=tuple(map(about_it, table.notices)))

        try:
            return self.cached((setting.key, entry), read)
        except InputError as error:
            notice = about_it(error.notice)
            raise InputError(notice.code, notice.message, (*notice.fixes, removal(setting))) from error

    def _annotated(self, table: Table, recipe: Recipe) -> Table:
        try:
            other = self.attached(recipe, settings.ANNOTATIONS)
            return table if other is None else tables.join_annotations(table, other)
        except InputError as error:  # a bad second file must not take the analysis away
            notice = replace(error.notice, fixes=error.notice.fixes or (removal(settings.ANNOTATIONS),))
            return replace(table, notices=(*table.notices, notice))


def removal(setting: Setting[Any]) -> Fix:
    return Fix(Message("Remove this file"), {setting.key: None})


def fit_key(recipe: Recipe) -> Hashable:
    return _table_key(recipe), tuple(recipe[setting] for setting in settings.FITTING)


def _read_options(recipe: Recipe) -> FrozenMap:
    return FrozenMap((setting.key, recipe[setting]) for setting in settings.READING if recipe[setting] is not None)


def _chosen_label(recipe: Recipe) -> str | None:
    return next((name for name, role in reversed(recipe[settings.ROLES].items()) if role == "label"), None)


def _table_key(recipe: Recipe) -> Hashable:
    return _read_options(recipe), _chosen_label(recipe), recipe[settings.ANNOTATIONS], recipe[settings.DETECTION_LIMITS]


def _relabelled(table: Table, recipe: Recipe) -> Table:
    column = _chosen_label(recipe)
    return tables.relabel(table, column) if column and column in table.roles and column != table.label else table
