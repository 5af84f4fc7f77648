"""The Recipe: every choice that the user made, as JSON, and the Settings that read it."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Generic, TypeVar

from pca_studio.locale import Message
from pca_studio.notices import Fix, InputError

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """One key of the Recipe. `parse` gives a hashable value, or raises ValueError or TypeError."""

    key: str
    default: T
    parse: Callable[[Any], T]


class Recipe:
    """Holds only what differs from the defaults, and is never changed in place."""

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        self.values: Mapping[str, Any] = merged({}, values or {})
        self._parsed: dict[Setting[Any], Any] = {}  # a setting may name a great many rows

    def __getitem__(self, setting: Setting[T]) -> T:
        if setting.key not in self.values:
            return setting.default
        if setting not in self._parsed:
            self._parsed[setting] = self._parse(setting, self.values[setting.key])
        return self._parsed[setting]

    def _parse(self, setting: Setting[T], value: Any) -> T:
        try:
            return setting.parse(value)
        except (TypeError, ValueError, KeyError, AttributeError, OverflowError) as error:
            raise InputError(
                "bad_setting",
                Message("The setting “{key}” cannot be {value}.", key=setting.key, value=f"{value!r:.80}"),
                [Fix(Message("Use the default"), {setting.key: None})],
            ) from error

    def patched(self, patch: Mapping[str, Any]) -> "Recipe":
        return Recipe(merged(self.values, patch))


def merged(values: Mapping[str, Any], patch: Mapping[str, Any]) -> dict[str, Any]:
    """JSON merge patch (RFC 7386): mappings merge, None removes, anything else replaces."""
    result = dict(values)
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, Mapping):
            before = result.get(key)
            result[key] = merged(before if isinstance(before, Mapping) else {}, value)
        else:
            result[key] = value
    return result


class FrozenMap(dict[str, Any]):
    """A mapping that can be part of a cache key."""

    _hash: int | None = None

    def __hash__(self) -> int:  # type: ignore[override]
        if self._hash is None:
            self._hash = hash(frozenset(self.items()))
        return self._hash


def _checked(value: T, valid: bool) -> T:
    if not valid:
        raise ValueError(value)
    return value


def choice(key: str, default: T, *others: T) -> Setting[T]:
    return Setting(key, default, lambda value: _checked(value, value == default or value in others))


def flag(key: str, default: Any = False) -> Setting[Any]:
    return Setting(key, default, lambda value: bool(_checked(value, value in (True, False))))


def integer(key: str, default: Any, low: int, high: float = math.inf) -> Setting[Any]:
    def parse(value: Any) -> int:
        return int(_checked(value, (isinstance(value, Integral) or value.is_integer()) and low <= value <= high))

    return Setting(key, default, parse)


def number(key: str, default: Any, low: float, high: float) -> Setting[Any]:
    return Setting(
        key, default, lambda value: float(_checked(value, isinstance(value, Real) and low <= float(value) <= high))
    )


def text(key: str, default: Any = None) -> Setting[Any]:
    return Setting(key, default, lambda value: str(_checked(value, isinstance(value, str | Integral))))


def names(key: str, default: Any = ()) -> Setting[Any]:
    """Row or column names, in order and without repeats. One name needs no list."""

    def parse(value: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(str, [value] if isinstance(value, str | Real) else value)))

    return Setting(key, default, parse)


def mapping(key: str, *allowed: Any) -> Setting[FrozenMap]:
    """Names to plain values: any, or those `allowed`."""

    def parse(value: Mapping[Any, Any]) -> FrozenMap:
        return FrozenMap(
            (str(name), _checked(item, item in allowed if allowed else isinstance(item, str | Real)))
            for name, item in value.items()
        )

    return Setting(key, FrozenMap(), parse)


def attachment(key: str) -> Setting[FrozenMap | None]:
    """A second file: its path, or {"file": id or path, "name": ..., and any reading overrides}."""

    def parse(value: Any) -> FrozenMap:
        entry = mapping(key).parse(value) if isinstance(value, Mapping) else FrozenMap(file=os.fspath(value))
        return _checked(entry, "file" in entry)

    return Setting(key, None, parse)
